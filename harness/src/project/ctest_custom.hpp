// What a build folder tells CTest of every run: its CTestCustom file, which is CMake code, so that
// only CMake can say what it means, and its default time limit.
#pragma once

#include <string>

#include "assay/harness/run.hpp"

namespace assay::detail {

/// CMake code that reads the file, less its steps, for a ctest that only lists.
std::string include_ctest_custom(const Project& project);

/// Adds the project's records "ignored_test", which a pack keeps, and unless `is_group` also
/// "PRE_TEST", "POST_TEST" and "default_timeout".
void read_ctest_settings(Project& project, bool is_group);

/// Disables the tests in CTEST_CUSTOM_TESTS_IGNORE. To leave them out would make their snapshots
/// look unused.
void disable_ignored_tests(Project& project);

/// Runs CTEST_CUSTOM_PRE_TEST. Throws BuildFailed.
void run_step_before(const Project& project);
/// Runs CTEST_CUSTOM_POST_TEST, and adds a failed test of that name to `report` if it fails.
void run_step_after(const Project& project, RunReport& report);

}  // namespace assay::detail
