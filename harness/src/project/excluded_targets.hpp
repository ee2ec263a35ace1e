// The targets outside `all` that tests of other kinds than Assay's run. CMake tells no project what
// a test's command is, so that is read from the files which it writes for CTest.
#pragma once

#include <string>
#include <vector>

#include "assay/harness/project.hpp"

namespace assay::detail {

/// Those whose file an enabled test starts or is given, or that a script is to list tests from. A
/// target that a test only names is not among them: the test may expect its build to fail.
std::vector<std::string> excluded_targets_of_tests(const Project& project);

}  // namespace assay::detail
