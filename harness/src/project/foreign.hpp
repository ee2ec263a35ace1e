// Asking CTest about the tests that only it can run: those that Assay did not declare, and those
// with properties such as fixtures.
#pragma once

#include "assay/harness/project.hpp"
#include "assay/system/process.hpp"
#include "ctest_lists.hpp"

namespace assay::detail {

/// A call of ctest on the tests in and below `roots`. It builds nothing, and of Assay's tests sees
/// just those in `lists`. It starts in `folder`, since even a listing overwrites the logs there.
os::Spawn ctest_over(const Project& project, const std::vector<std::string>& roots,
                     const std::string& folder, CTestLists lists);

/// The same on the whole project's tests that need CTest.
os::Spawn delegated_ctest(const Project& project);

/// The same for the tests with these `ctest_number`s, and their fixtures. It reads a file that this
/// leaves in `folder`.
os::Spawn ctest_for(const Project& project, const std::vector<int>& numbers,
                    const std::string& folder);

/// Whether it is certain that a ctest that started in `folder` finds no enabled test, and
/// has no rule of its own for that.
bool selects_nothing(const Project& project, const CTestCall& call, const std::string& folder);

/// Gives each of them its `ctest_number`. With `with_foreign`, adds those that Assay did not
/// declare to the project, as a suite of kind "ctest".
void list_delegated_tests(Project& project, bool with_foreign);

}  // namespace assay::detail
