// The CTestCustom file of a build folder. It is CMake code, so only CMake can say what it means.
#pragma once

#include <string>

#include "assay/harness/project.hpp"

namespace assay::detail {

/// CMake code that reads the file; empty when there is none.
std::string include_ctest_custom(const Project& project);

/// Disables the tests in CTEST_CUSTOM_TESTS_IGNORE, and adds their names to the project's records,
/// where a pack finds them. To leave them out would make their snapshots look unused.
void disable_ignored_tests(Project& project);

}  // namespace assay::detail
