#pragma once

#include <string>

#include "assay/harness/project.hpp"

namespace assay::detail {

/// Replaces this process with gdb on the test `name`, in that test's folder and environment.
/// Throws Error when there is no such test.
[[noreturn]] void debug_test(const Project& project, const std::string& name);

}  // namespace assay::detail
