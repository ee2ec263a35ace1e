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

/// The head and the tail of a text that nobody would read whole.
std::string abridged(std::string_view text, std::size_t each_end = std::size_t{32} << 10U);
Failure abridged(const Failure& failure, std::size_t each_end = std::size_t{32} << 10U);

/// Bounds the text that is held for many outcomes. The first 16 MiB stay whole; after that, each
/// output, note and message keeps 2 KiB at each end.
class TextBudget {
 public:
  void fit(Outcome& outcome);

 private:
  std::size_t spent_ = 0;
};

}  // namespace assay::detail
