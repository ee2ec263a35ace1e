#include "collector.hpp"

#include "repeats.hpp"
#include "stored_outcomes.hpp"

namespace assay::detail {

Collector::Collector(RunContext& context, RunReport& report) : context_(context), report_(report) {
  std::size_t count = 0;
  for (std::size_t index = 0; index < context.tests.size(); ++index)
    places_.push_back(context.copy_number(index) == 0 ? count++ : count - 1);
  report.tests.resize(count);
  repeats_.resize(count);
  has_run_.resize(count);
}

void Collector::take(std::size_t index, Outcome outcome) {
  const std::size_t place = places_[index];
  const bool is_cut_short = context_.pool.interrupted() && is_bad(outcome.status);
  if (is_cut_short) cut_short_.insert(outcome.name);
  is_cut_short ? context_.observer.test_interrupted(outcome)
               : context_.observer.test_finished(outcome);
  if (context_.options.on_finished) context_.options.on_finished(place);
  any_failed_ = any_failed_ || outcome.status == Status::failed;
  if (!is_cut_short) count_run(repeats_[place], outcome);
  Outcome& kept = report_.tests[place];
  if (!has_run_[place]) {
    has_run_[place] = true;
    kept = std::move(outcome);
    return;
  }
  // Under --until-fail the passes have no bound, so they are not kept.
  add_run(kept, std::move(outcome), !context_.options.until_fail);
  if (kept.status == Status::failed || kept.status == Status::flaky) store_failure(index);
}

/// Each run has replaced the stored outcome, and a pass must not stand there after a failure.
void Collector::store_failure(std::size_t index) const {
  Outcome& kept = report_.tests[places_[index]];
  std::vector<Outcome> others = std::exchange(kept.attempts, {});
  Outcome stored = kept;
  kept.attempts = std::move(others);
  stored.repeats = repeats_[places_[index]];
  Assignment assignment{.place = {kept.name}};
  if (!context_.levels.empty()) assignment.request.levels = {context_.levels};
  save_outcome(stored, context_.tests[index].suite->suite, assignment);
}

void Collector::finish(History& history) {
  for (std::size_t index = 0; index < places_.size(); ++index) {
    const std::size_t place = places_[index];
    const SelectedTest& test = context_.tests[index];
    if (repeats_[place].runs > 1) report_.tests[place].repeats = repeats_[place];
    if (has_run_[place]) continue;
    report_.tests[place] =
        test.test->disabled
            ? unrun_outcome(test, Status::disabled)
            : unrun_outcome(test, Status::stale,
                            report_.interrupted ? "not run: the run was interrupted"
                                                : "not run: the run stopped at its first failure");
  }
  history.update(report_.tests, cut_short_);
}

}  // namespace assay::detail
