// What must be built to run the tests of one target, as `--suite` does.
#pragma once

#include <string>
#include <vector>

#include "assay/harness/project.hpp"

namespace assay::detail {

/// It builds no test. Like any target, it first runs CMake again if a declaration has changed.
inline constexpr const char* configuring_target = "assay-configured";

/// Whether the project, as it was last configured, has tests that `name` selects.
bool declares_suite(const Project& project, const std::string& name);

/// Their executables, and the programs that they start.
std::vector<std::string> targets_of(const std::vector<ListedSuite>& suites);

}  // namespace assay::detail
