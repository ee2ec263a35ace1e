// `assay run --debug`: one test in gdb, with no supervisor.
#pragma once

#include <string>

#include "assay/harness/project.hpp"

namespace assay::detail {

/// Runs gdb on the test `name`, with that test's folders and environment, and then exits.
/// Throws Error when there is no such test.
[[noreturn]] void debug_test(const Project& project, const std::string& name);

}  // namespace assay::detail
