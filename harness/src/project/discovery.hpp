#pragma once

#include "assay/harness/project.hpp"

namespace assay::detail {

/// Gives each of the project's suites its tests. An executable is asked
/// only when it has changed since it was last asked. Throws BuildFailed when one cannot be listed.
void discover_tests(Project& project, bool allow_unbuilt);

/// Changes whenever the tests that `suite` would list may have.
std::string listing_key(const Suite& suite);

}  // namespace assay::detail
