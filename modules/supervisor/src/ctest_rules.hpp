// What the rest of this module needs of the rules by which CTest's properties change a verdict.
#pragma once

#include <string>

#include "assay/supervisor/ctest_entry.hpp"

namespace assay::detail {

/// Whether the suite has a regular expression that bears on a verdict.
bool is_searched(const Suite& suite);
/// Whether a test's verdict may differ from what its own ending says.
bool has_verdict_properties(const Suite& suite);
/// Whether it came to no exit of its own: a signal, a limit, or no start at all.
bool has_breakdown(const Outcome& outcome);
/// Gives the test its verdict, and saves it. `watch` has seen its output, or `result.seen` has.
void conclude(RunResult& result, CTestWatch& watch, const Suite& suite,
              const Assignment& assignment, std::string* closing);
/// What stands in for the last lines of GoogleTest's output.
std::string closing_lines(const Outcome& outcome);

}  // namespace assay::detail
