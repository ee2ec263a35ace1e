#include "assay/supervisor/attempts.hpp"

#include <algorithm>

#include "assay/outcome/combine.hpp"

namespace assay::detail {

bool Attempts::add(Attempt attempt, Request& request) {
  outcome_ = outcome_ ? merge_runs(std::move(*outcome_), std::move(attempt.outcome))
                      : std::move(attempt.outcome);
  recalled_.merge(attempt.recalled);
  if (!attempt.fatal_part) return false;
  EndedPart& part = *attempt.fatal_part;
  if (attempt.fatal_part_is_apart) {
    recalled_.erase(part.path);
    ended_apart_.push_back({part.path, part.outcome});
    // That limit is the whole test's.
    if (std::ranges::count(part.outcome.failures, FailureKind::memory, &Failure::kind) > 0)
      return false;
  }
  request.ended.push_back(std::move(part));
  return ++count_ <= most_ended_parts;
}

Outcome Attempts::outcome() && {
  for (EndedPart& part : ended_apart_) {
    if (recalled_.contains(part.path)) continue;
    outcome_->status = Status::failed;
    outcome_->output += part.outcome.output;
    std::ranges::move(take_failures(part.outcome), std::back_inserter(outcome_->failures));
  }
  return std::move(*outcome_);
}

}  // namespace assay::detail
