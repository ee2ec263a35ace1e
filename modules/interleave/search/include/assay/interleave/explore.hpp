// Runs one test under many schedules. Each is an ordinary supervised run, with a process and a
// TMPDIR of its own, so it has the verdict that any run would.
#pragma once

#include "assay/base/function_ref.hpp"
#include "assay/supervisor/supervisor.hpp"

namespace assay::detail::interleave {

inline constexpr const char* starts_no_thread = "it starts no thread";

/// As `run_with_properties`, for an assignment that has `interleaving`. The outcome is that of the
/// simplest failing schedule, or else of the last. A test that starts no thread, or that cannot be
/// controlled, is skipped.
RunResult explore(Supervisor& supervisor, const Suite& suite, const Assignment& assignment,
                  FunctionRef<void()> while_running);

/// Throws Error unless `code` is that of a schedule.
void check_code(std::string_view code);
/// What makes a process with no supervisor follow the schedule `code`, as "NAME=value".
std::string variable_for(std::string_view code);

}  // namespace assay::detail::interleave
