#include "assay/faults.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <utility>

#include "arming.hpp"
#include "assay/base/format.hpp"
#include "assay/system/instruments.hpp"
#include "assay/system/stack_trace.hpp"
#include "assay/trial/context.hpp"
#include "assay/trial/isolation.hpp"
#include "assay/trial/reporting.hpp"
#include "assay/trial/scope.hpp"
#include "framework_code.hpp"
#include "suspects.hpp"
#include "sweep_findings.hpp"

namespace assay::detail {
namespace {

/// What a run tells its sweep, on the slate that outlives the run's crash.
struct RunProgress {
  std::array<char, 64> call;
  bool reached_check;
  std::size_t trace_size;
  std::array<char, 32768> trace;
  Suspects::Sightings sightings;
};

struct RunOrder {
  std::size_t budget = 0;
  std::size_t most_refused = 0;  ///< Unless it is zero, the action alone is run.
  bool wants_suspects = false;
};

struct RunningAction {
  RunProgress* progress = nullptr;
  Suspects* suspects = nullptr;  ///< Null unless they are wanted.
};
constinit thread_local RunningAction running_action;

void remember_refusal(const char* call) {
  RunProgress& progress = *running_action.progress;
  if (progress.call[0] == '\0') {
    progress.call[std::string_view(call).copy(progress.call.data(), progress.call.size() - 1)] =
        '\0';
    progress.trace_size = os::take_stack_trace(progress.trace).size();
  } else if (running_action.suspects != nullptr) {
    running_action.suspects->consider(call, progress.sightings);
  }
}

/// Sets the caller's own budgets aside. OwnWork would not do: the runs would inherit it.
class BudgetsSetAside {
 public:
  BudgetsSetAside() = default;
  ~BudgetsSetAside() {
    allocation_meter = allocations_;
    file_meter = files_;
    running_action = action_;
  }
  BudgetsSetAside(const BudgetsSetAside&) = delete;
  BudgetsSetAside& operator=(const BudgetsSetAside&) = delete;

 private:
  Meter allocations_ = std::exchange(allocation_meter, {});
  Meter files_ = std::exchange(file_meter, {});
  RunningAction action_ = running_action;
};

/// Gives every run the temp_dir() of the body around the sweep, where that body put its files.
class SharingTempDir : public TestRunner {
 public:
  bool choose_row(std::size_t index, const std::string& name) override {
    return outer_.choose_row(index, name);
  }
  void report_limit(std::chrono::milliseconds limit) override { outer_.report_limit(limit); }
  std::optional<bool> check_snapshot(const std::string& name, std::string_view actual) override {
    return outer_.check_snapshot(name, actual);
  }
  std::filesystem::path temp_dir() override {
    return folder_.empty() ? outer_.temp_dir() : folder_;
  }

 private:
  TestRunner& outer_ = TestRunner::current();
  std::filesystem::path folder_ =
      Scope::current() != nullptr ? outer_.temp_dir() : std::filesystem::path();
};

/// Most of what is left of the test's limit: a run that hangs is then reported with its budget.
std::chrono::milliseconds limit_of_run() {
  using std::chrono::milliseconds;
  const std::optional<Deadline> deadline = current_deadline();
  if (!deadline) return {};
  const auto left = deadline->at - std::chrono::steady_clock::now();
  return std::max(milliseconds(1), std::chrono::duration_cast<milliseconds>(left * 4 / 5));
}

/// A sweep reports a run as one whole.
void take_in_subtests(Outcome& outcome) {
  for (Outcome& child : outcome.children) {
    take_in_subtests(child);
    std::ranges::move(child.failures, std::back_inserter(outcome.failures));
    std::ranges::move(child.snapshots, std::back_inserter(outcome.snapshots));
  }
  outcome.children.clear();
}

class Sweeper {
 public:
  Sweeper(Resource resource, int error, FunctionRef<void()> action, FunctionRef<void()> check)
      : resource_(resource), error_(error), action_(action), check_(check) {}

  /// With `most_refused`, the action alone is run.
  SweepRun run(std::size_t budget, bool name_frames, std::size_t most_refused = 0) {
    RunProgress& progress = *reinterpret_cast<RunProgress*>(isolator_.slate());
    const RunOrder order{budget, most_refused, wants_suspects_};
    progress.call[0] = '\0';
    Outcome outcome = isolator_.run(
        {reinterpret_cast<const char*>(&order), sizeof order},
        {.limit = limit_of_run(), .name_frames = name_frames, .shares_temp_dir = true});
    take_in_subtests(outcome);
    if (wants_suspects_) suspects_.end_run(budget, progress.sightings);
    return {.budget = budget,
            .call = progress.call.data(),
            .trace = std::string(progress.trace.data(), progress.trace_size),
            .reached_check = progress.reached_check,
            .outcome = std::move(outcome)};
  }

  /// After a sweep in which nothing failed: the runs whose actions fail a check once a suspect is
  /// given its memory.
  std::vector<SweepRun> find_lost_checks(std::size_t last_budget) {
    std::vector<SweepRun> found;
    if (!std::exchange(wants_suspects_, false)) return found;
    for (const auto& [budget, refused_before] : suspects_.all()) {
      if (!found.empty() && found.back().budget == budget) continue;
      SweepRun again = run(budget, false, refused_before);
      std::erase_if(again.outcome.failures,
                    [](const Failure& failure) { return failure.kind != FailureKind::assertion; });
      if (!again.outcome.failures.empty()) found.push_back(std::move(again));
    }
    // The test finds its files as a run without a fault leaves them.
    if (!suspects_.all().empty()) run(last_budget, false, SIZE_MAX);
    return found;
  }

 private:
  void run_here(const RunOrder& order, RunProgress& progress) {
    const auto [budget, most_refused, wants_suspects] = order;
    const ScopedTestRunner installed(runner_);
    progress.call[0] = '\0';
    progress.reached_check = false;
    progress.trace_size = progress.sightings.count = 0;
    running_action = {&progress, wants_suspects ? &suspects_ : nullptr};
    Meter& meter = meter_of(resource_);
    meter = {.armed = true,
             .left = budget,
             .error = error_,
             .most_refused = most_refused,
             .on_refusal = remember_refusal};
    try {
      action_();
    } catch (...) {
      meter.armed = false;
      if (progress.call[0] == '\0') throw;  // After a fault, throwing is a way to report it.
    }
    meter.armed = false;
    if (most_refused != 0) return;
    progress.reached_check = !Scope::current()->failed();
    check_();
  }

  Resource resource_;
  int error_;
  FunctionRef<void()> action_;
  FunctionRef<void()> check_;
  SharingTempDir runner_;
  Suspects suspects_;
  bool wants_suspects_ = resource_ == Resource::allocations;
  std::function<void(std::string_view, char*)> serve_ = [this](std::string_view input,
                                                               char* slate) {
    RunOrder order;
    input.copy(reinterpret_cast<char*>(&order), sizeof order);
    run_scope(Scope::Kind::apart, {}, 0,
              [&] { run_here(order, *reinterpret_cast<RunProgress*>(slate)); });
  };
  Isolator isolator_{serve_, sizeof(RunProgress)};
};

}  // namespace

SweepReport sweep(Resource resource, int error, FunctionRef<void()> action,
                  FunctionRef<void()> check, Position position) {
  const BudgetsSetAside set_aside;
  SweepReport report;
  report.error = check_can_arm(resource, error, position);
  if (report.error) return report;

  join_running_test();
  Sweeper sweeper(resource, error, action, check);
  const std::string name = resource == Resource::allocations
                               ? "sweep_allocations"
                               : "sweep_files (" + std::generic_category().message(error) + ")";
  SweepFindings findings(name, position);
  const auto add_failed = [&](SweepRun run) {
    report.failed_budgets.push_back(run.budget);
    findings.add(std::move(run));
  };
  for (bool goes_on = true; goes_on; ++report.runs) {
    SweepRun run = sweeper.run(report.runs, findings.wants_detail());
    const Outcome& outcome = run.outcome;
    if (!run.call.empty()) ++report.faults;
    goes_on = !run.call.empty() && outcome.status != Status::skipped &&
              std::ranges::none_of(outcome.failures, [](const Failure& failure) {
                return failure.kind == FailureKind::timeout;
              });
    for (const SnapshotRecord& snapshot : outcome.snapshots) record(snapshot);
    if (outcome.status == Status::skipped) {
      skip(outcome.skip_reason);
    } else if (outcome.status != Status::passed) {
      add_failed(std::move(run));
    }
  }
  if (report.failed_budgets.empty()) {
    for (SweepRun& run : sweeper.find_lost_checks(report.runs - 1)) add_failed(std::move(run));
  }
  findings.report_the_rest();
  if (Scope* scope = Scope::current(); scope != nullptr && !scope->is_in_case() &&
                                       report.faults == 0 && report.failed_budgets.empty()) {
    auto& idle = scope->state<PropertyRecord>();
    if (!is_supervised()) idle.notices.clear();
    idle.notices += fmt::format("{}:{}: {} found no call to make fail.\n",
                                locate_source(position.file), position.line, name);
    record(idle);
  }
  return report;
}

}  // namespace assay::detail

bool assay::has_leaks() { return detail::os::has_leaks(); }
