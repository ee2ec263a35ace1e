// A test whose executable has a launcher. The launcher may start several copies, print after them,
// trace them or lose their status, so neither its output nor its status is the verdict. Each copy
// supervises itself and leaves its outcome in a folder, and a process outside the launcher joins
// them.
#pragma once

#include <string>

#include "assay/supervisor/assignment.hpp"

namespace assay::detail {

/// Runs the assignment's `command`, which ends in the test's own, and saves the outcome.
/// `closing` is as for `run_with_properties`.
RunResult run_launcher(const Suite& suite, const Assignment& assignment, std::string& closing);

/// The file for this process's outcome, in the folder that `copies_flag` has named.
std::string outcome_file_of_copy(const std::string& folder);

}  // namespace assay::detail
