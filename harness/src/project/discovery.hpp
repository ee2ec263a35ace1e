// Finding the tests of each declaration. An IDE lists them before every test that it runs, so an
// executable's answer is kept in the build folder.
#pragma once

#include "assay/harness/project.hpp"

namespace assay::detail {

/// Gives each of the project's suites its tests and its key. Throws BuildFailed when an executable
/// cannot be listed.
void discover_tests(Project& project, const ProjectOptions& options);

}  // namespace assay::detail
