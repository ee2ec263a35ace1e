// The tests that Assay did not declare. CTest says which there are, and what their properties are.
#pragma once

#include "assay/harness/project.hpp"
#include "assay/system/process.hpp"
#include "ctest_listing.hpp"
#include "ctest_lists.hpp"

namespace assay::detail {

/// Sets `has_foreign_tests` and `has_scripts`, from the files that CTest reads.
void look_for_foreign_tests(Project& project);

/// A call of ctest on the tests in and below `roots`. It builds nothing, and of Assay's tests sees
/// just those in `lists`. It starts in `folder`, since even a listing overwrites the logs there.
/// `before` and `after` are CMake code.
os::Spawn ctest_over(const Project& project, const std::vector<std::string>& roots,
                     const std::string& folder, CTestLists lists, const std::string& before = {},
                     const std::string& after = {});
/// The folders that lead to all tests, also those whose enable_testing() is below the top.
std::vector<std::string> ctest_roots(const Project& project);
/// Changes with all that such a call goes by when it is given the lists `names`.
std::string key_of_ctest_call(const Project& project);

/// Asks CTest, unless its last answer still holds.
std::vector<CTestTest> ask_for_foreign_tests(const Project& project);
/// Adds them as suites of kind "ctest": one, and another for each further test of the same name.
void add_foreign_suites(Project& project, std::vector<CTestTest> tests);

/// The command of a test whose executable was not there when CTest was asked; empty if it still
/// is not.
std::vector<std::string> ask_for_command(const Project& project, const std::string& name);

}  // namespace assay::detail
