// One outcome from those of several runs. None of these lets a failure become a pass.
#pragma once

#include <vector>

#include "assay/outcome/outcome.hpp"

namespace assay::detail {

bool any_failed(const std::vector<Outcome>& outcomes);
/// Its own, then those of its children.
std::vector<Failure> take_failures(Outcome& outcome);

/// The outcome of a test whose rows ran apart from it: `table` is that of evaluating them. It
/// has failed if fewer ran than it `announced`.
Outcome with_rows(Outcome table, std::vector<Outcome> rows, std::size_t announced);

/// The outcome of a test that was run again without a subtest that crashed or hung. Whatever
/// failed in either run has failed.
Outcome merge_runs(Outcome earlier, Outcome later);

/// The outcome of a test whose earlier attempts failed: flaky if the last one passed.
Outcome with_attempts(Outcome last, std::vector<Outcome> failed);

}  // namespace assay::detail
