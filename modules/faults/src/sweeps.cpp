#include "assay/faults/sweeps.hpp"

#include <algorithm>
#include <array>
#include <new>
#include <utility>

#include "arming.hpp"
#include "assay/system/instruments.hpp"
#include "assay/system/process_tree.hpp"
#include "assay/system/shared_memory.hpp"
#include "assay/system/stack_trace.hpp"
#include "assay/trial/isolation.hpp"
#include "assay/trial/reporting.hpp"
#include "assay/trial/runner.hpp"
#include "assay/trial/scope.hpp"
#include "framework_code.hpp"
#include "suspects.hpp"
#include "sweep_findings.hpp"

namespace assay::detail {
namespace {

/// What a run tells its sweep, in memory that outlives the run's crash.
struct RunProgress {
  const char* call;  ///< A literal, so it is at the same address in both processes.
  bool reached_check;
  std::size_t trace_size;
  Suspects* suspects;  ///< Null unless they are wanted.
  std::array<char, 32768> trace;
};

constinit thread_local RunProgress* progress_of_run = nullptr;

void remember_refusal(const char* call) {
  if (progress_of_run->call == nullptr) {
    progress_of_run->call = call;
    progress_of_run->trace_size = os::take_stack_trace(progress_of_run->trace).size();
  } else if (progress_of_run->suspects != nullptr) {
    progress_of_run->suspects->consider(call);
  }
}

/// Sets the caller's own budgets aside. OwnWork would not do: the runs would inherit it.
class BudgetsSetAside {
 public:
  BudgetsSetAside() = default;
  ~BudgetsSetAside() {
    allocation_meter = allocations_;
    file_meter = files_;
    progress_of_run = progress_;
  }
  BudgetsSetAside(const BudgetsSetAside&) = delete;
  BudgetsSetAside& operator=(const BudgetsSetAside&) = delete;

 private:
  Meter allocations_ = std::exchange(allocation_meter, {});
  Meter files_ = std::exchange(file_meter, {});
  RunProgress* progress_ = progress_of_run;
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
      : resource_(resource), error_(error), action_(action), check_(check) {
    progress_.suspects = resource == Resource::allocations ? &suspects_.emplace() : nullptr;
  }

  /// With `most_refused`, the action alone is run.
  SweepRun run(std::size_t budget, bool name_frames, std::size_t most_refused = 0) {
    progress_.call = nullptr;
    progress_.reached_check = false;
    progress_.trace_size = 0;
    const auto body = [&] { run_here(budget, most_refused); };
    Outcome outcome = debugged_
                          ? capture(body)
                          : isolate(body, {.limit = limit_of_run(), .name_frames = name_frames});
    take_in_subtests(outcome);
    if (progress_.suspects != nullptr) suspects_->end_run(budget);
    return {.budget = budget,
            .call = progress_.call != nullptr ? progress_.call : "",
            .trace = std::string(progress_.trace.data(), progress_.trace_size),
            .reached_check = progress_.reached_check,
            .outcome = std::move(outcome)};
  }

  /// After a sweep in which nothing failed: the runs whose actions fail a check once a suspect is
  /// given its memory.
  std::vector<SweepRun> find_lost_checks(std::size_t last_budget) {
    std::vector<SweepRun> found;
    if (std::exchange(progress_.suspects, nullptr) == nullptr) return found;
    for (const auto& [budget, refused_before] : suspects_->all()) {
      if (!found.empty() && found.back().budget == budget) continue;
      SweepRun again = run(budget, false, refused_before);
      std::erase_if(again.outcome.failures,
                    [](const Failure& failure) { return failure.kind != FailureKind::assertion; });
      if (!again.outcome.failures.empty()) found.push_back(std::move(again));
    }
    // The test finds its files as a run without a fault leaves them.
    if (!suspects_->all().empty()) run(last_budget, false, SIZE_MAX);
    return found;
  }

 private:
  void run_here(std::size_t budget, std::size_t most_refused) {
    const ScopedTestRunner installed(runner_);
    progress_of_run = &progress_;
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
      if (progress_.call == nullptr) throw;  // After a fault, throwing is a way to report it.
    }
    meter.armed = false;
    if (most_refused != 0) return;
    progress_.reached_check = !Scope::current()->failed();
    check_();
  }

  Resource resource_;
  int error_;
  FunctionRef<void()> action_;
  FunctionRef<void()> check_;
  bool debugged_ = os::under_debugger();
  SharingTempDir runner_;
  std::optional<Suspects> suspects_;
  os::SharedMemory memory_{sizeof(RunProgress)};
  RunProgress& progress_ = *new (memory_.data()) RunProgress;
};

}  // namespace

SweepReport sweep(Resource resource, int error, FunctionRef<void()> action,
                  FunctionRef<void()> check, Position position) {
  const BudgetsSetAside set_aside;
  SweepReport report;
  report.error = check_can_arm(resource, error, position);
  if (report.error) return report;

  Sweeper sweeper(resource, error, action, check);
  SweepFindings findings(resource == Resource::allocations
                             ? "sweep_allocations"
                             : "sweep_files (" + std::generic_category().message(error) + ")",
                         position);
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
  return report;
}

}  // namespace assay::detail

bool assay::has_leaks() { return detail::os::has_leaks(); }
