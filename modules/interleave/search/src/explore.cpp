#include "assay/interleave/explore.hpp"

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/outcome/archive.hpp"
#include "assay/property/regression.hpp"
#include "assay/supervisor/ctest_entry.hpp"
#include "assay/supervisor/endings.hpp"
#include "assay/system/process_tree.hpp"
#include "sameness.hpp"
#include "search.hpp"
#include "story.hpp"

namespace assay::detail::interleave {
namespace {

class SupervisedRunner {
 public:
  SupervisedRunner(Supervisor& supervisor, const Suite& suite, const Assignment& assignment,
                   FunctionRef<void()> while_running)
      : supervisor_(supervisor), suite_(suite), one_(assignment), while_running_(while_running) {
    // It is only a part of the test, so no outcome file hears of it.
    one_.is_provisional = one_.leaves_no_file = one_.has_raw_stacks = true;
  }

  Run operator()(const Order& order) {
    one_.request.schedule = to_binary(order);
    if (CaseRecord* const earlier = record_for(order)) earlier->has_begun = false;
    // With the most patience the scheduler itself sleeps, for up to two seconds.
    // A free run's sleeps are real.
    const int most_looks = order.settings.is_free                     ? 1000
                           : order.settings.patience == most_patience ? 300
                                                                      : 50;
    int looks = 0;
    const auto look = [&] {
      if (while_running_) while_running_();
      // One thread has the turn. If even that one sleeps, it waits where the scheduler cannot see.
      looks = os::has_only_sleeping_threads(supervisor_.test_process()) ? looks + 1 : 0;
      if (looks == most_looks) supervisor_.stop_test({.message = "blocked"});
    };
    RunResult result = *run_with_properties(supervisor_, suite_, one_, look);
    if (!result.fresh_reason.empty()) fresh_reason = result.fresh_reason;
    if (!result.slow_reason.empty()) slow_reason = result.slow_reason;
    Run run = read_run(std::move(result), record_for(order));
    run.is_interrupted = supervisor_.was_interrupted();
    if (looks >= most_looks)
      run.obstacle = "a thread blocks in a system call, as on a pipe, a socket or a child process";
    return run;
  }

  std::string fresh_reason;
  std::string slow_reason;

 private:
  CaseRecord* record_for(const Order& order) {
    return order.input ? reinterpret_cast<CaseRecord*>(supervisor_.slate()) : nullptr;
  }

  Supervisor& supervisor_;
  const Suite& suite_;
  Assignment one_;
  FunctionRef<void()> while_running_;
};

void collect_failures(Outcome& outcome, std::vector<Failure*>& failures) {
  for (Failure& failure : outcome.failures) failures.push_back(&failure);
  for (Outcome& child : outcome.children) collect_failures(child, failures);
}

std::string heading_of(const Finding& finding) {
  if (!finding.recurs) {
    return "It did not fail again under the same schedule, so it depends on something else too, "
           "such as randomness or the time of day.\n";
  }
  const Run& run = finding.run;
  if (run.switches.empty())
    return "It fails with no switch, when each thread runs until it waits:\n";
  if (run.preemptions == 0)
    return "It fails with no thread stopped, when they run in this order:\n";
  return fmt::format("It fails when a thread is stopped {}:\n",
                     run.preemptions == 1 ? "once" : fmt::format("{} times", run.preemptions));
}

void explain(Finding& finding, const std::string& package) {
  Outcome& outcome = finding.run.result.outcome;
  const PlacedNotes notes = place_notes(finding.run);
  std::vector<Failure*> failures;
  collect_failures(outcome, failures);
  for (Failure* const failure : failures) {
    name_stack(*failure);
    if (failure->kind == FailureKind::deadlock) describe_deadlock(*failure, notes, package);
  }
  if (failures.empty() || !finding.run.has_threads) return;
  std::string text;
  if (const std::optional<Input>& input = finding.run.input) {
    outcome.property = {.shrinks = finding.input_shrinks, .input = abridged_input(input->shown)};
    if (!input->description.empty()) text = fmt::format("The input:\n{}\n", input->description);
  }
  std::string& message = failures.front()->message;
  message = trim(fmt::format("{}\n\n{}{}{}", trim(message), text, heading_of(finding),
                             tell_story(notes, package)));
}

void skip(Outcome& outcome, const Outcome& blank, std::string reason) {
  outcome = blank;
  outcome.status = Status::skipped;
  outcome.skip_reason = std::move(reason);
}

}  // namespace

RunResult explore(Supervisor& supervisor, const Suite& suite, const Assignment& assignment,
                  FunctionRef<void()> while_running) {
  const Interleaving& how = *assignment.interleaving;
  const Outcome blank = blank_outcome(suite, assignment);
  const Clock::time_point start = Clock::now();
  Goal goal{stable_hash(fmt::format("{} {}", assignment.request.seed, assignment.place.name)),
            how.schedules, std::chrono::milliseconds(how.time_ms), how.is_property};
  if (!how.replay.empty()) goal.first = order_from_code(how.replay);
  SupervisedRunner runner(supervisor, suite, assignment, while_running);
  Verdict verdict = search(goal, runner);

  Run& run = verdict.finding.run;
  Outcome& outcome = run.result.outcome;
  Assignment again = assignment;
  ScheduleRecord record{.count = static_cast<std::int64_t>(verdict.schedules)};
  switch (verdict.kind) {
    case Verdict::Kind::failed:
      explain(verdict.finding, suite.package_dir);
      record.code = code_of(verdict.finding.order);
      again.rerun.insert(again.rerun.end(), {"--replay", record.code});
      outcome.schedules = record;
      break;
    case Verdict::Kind::passed:
      record.ran_out_of_time = verdict.schedules < how.schedules;
      outcome.schedules = record;
      break;
    case Verdict::Kind::threadless:
      skip(outcome, blank, starts_no_thread);
      break;
    case Verdict::Kind::uncontrolled:
      skip(outcome, blank, "not interleaved, since " + run.obstacle);
      break;
    case Verdict::Kind::gave_up:
      fail_outcome(outcome = blank,
                   "the property gave up, with no case passed\nGenerate valid inputs rather than "
                   "assume them.");
      break;
    case Verdict::Kind::as_it_ran:
      if (run.is_interrupted && outcome.status == Status::passed)
        fail_outcome(outcome, interruption().message);
      break;
  }
  run.result.fresh_reason = runner.fresh_reason;
  run.result.slow_reason = runner.slow_reason;
  if (run.result.rows.empty()) {
    outcome.started_ms = blank.started_ms;
    outcome.duration_ms = milliseconds_in(Clock::now() - start);
    save_outcome(outcome, suite, again);
  }
  return std::move(run.result);
}

void check_code(std::string_view code) { order_from_code(code); }

std::string variable_for(std::string_view code) {
  return fmt::format("{}={}", schedule_variable, code);
}

}  // namespace assay::detail::interleave
