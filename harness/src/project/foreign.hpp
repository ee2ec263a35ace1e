// Asking CTest about the tests that only it can run: those that Assay did not declare, and those
// with properties such as fixtures.
#pragma once

#include "assay/harness/project.hpp"
#include "assay/system/process.hpp"

namespace assay::detail {

/// A call of ctest that sees just those tests, and builds nothing.
os::Spawn delegated_ctest(const Project& project);

/// Gives each of them its `ctest_number`. With `with_foreign`, adds those that Assay did not
/// declare to the project, as a suite of kind "ctest".
void list_delegated_tests(Project& project, bool with_foreign);

}  // namespace assay::detail
