// The surroundings that a suite's tests start in, whoever starts them.
#pragma once

#include <string>

#include "assay/supervisor/assignment.hpp"
#include "assay/system/environment.hpp"

namespace assay::detail {

/// The suite's ENVIRONMENT and its modifications, less the GoogleTest variables that would make
/// tests vanish.
os::EnvironmentChanges suite_environment(const Suite& suite);

/// What the user gives a test executable, and what must overrule that. Its command ends in these.
std::vector<std::string> own_arguments(const Suite& suite, const Assignment& assignment);

/// The command that starts an assignment's process, behind any wrapper, and under this process's
/// Valgrind.
std::vector<std::string> test_command(const Suite& suite, const Assignment& assignment);

/// The assignment's request, with its limit and its files filled in.
Request complete_request(const Suite& suite, const Assignment& assignment);

}  // namespace assay::detail
