// Which runs a sweep makes: each budget, then each fault alone.
#include "assay/faults.hpp"

#include <algorithm>

#include "arming.hpp"
#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/system/instruments.hpp"
#include "sweeper.hpp"

namespace assay::detail {
namespace {

class Sweep {
 public:
  Sweep(Sweeper& sweeper, SweepFindings& findings) : sweeper_(sweeper), findings_(findings) {}

  SweepReport run(Resource resource) && {
    const std::vector<std::size_t> to_try_alone = try_budgets(resource == Resource::allocations);
    if (report_.failed_budgets.empty() && !is_over_) find_lost_checks();
    for (const std::size_t budget : to_try_alone) {
      if (!is_over_) try_alone(Fault::refusal, budget);
    }
    if (resource == Resource::files) {
      for (const Fault fault : {Fault::name_or_close, Fault::short_transfer}) {
        for (std::size_t spared = 0; !is_over_ && try_alone(fault, spared);) ++spared;
      }
    } else if (!is_over_ && (!to_try_alone.empty() || !sweeper_.suspects().all().empty())) {
      // The test finds its files as a run without a fault leaves them.
      sweeper_.run({.spared = SIZE_MAX, .checks = false}, false);
    }
    std::vector<std::size_t>& failed = report_.failed_budgets;
    std::ranges::sort(failed);
    failed.erase(std::unique(failed.begin(), failed.end()), failed.end());
    return std::move(report_);
  }

 private:
  /// Returns the budgets that passed with several faults. Their first may fail when it comes alone.
  std::vector<std::size_t> try_budgets(bool wants_suspects) {
    std::vector<std::size_t> to_try_alone;
    std::vector<SweepRun> left_files_open;
    for (bool met_fault = true; met_fault && !is_over_; ++report_.runs) {
      SweepRun run = attempt({.spared = report_.runs, .wants_suspects = wants_suspects});
      met_fault = run.refused > 0;
      report_.faults += met_fault ? 1 : 0;
      if (!met_fault) kept_open_ = run.left_open;
      if (run.outcome.status != Status::passed) continue;
      if (run.refused > 1) to_try_alone.push_back(run.budget);
      if (!run.left_open.empty()) left_files_open.push_back(std::move(run));
    }
    for (SweepRun& run : left_files_open) {
      const std::size_t budget = run.budget;
      if (!is_over_ && has_leaked(std::move(run))) std::erase(to_try_alone, budget);
    }
    return to_try_alone;
  }

  /// False if the action made too few calls to meet the fault.
  bool try_alone(Fault fault, std::size_t spared) {
    SweepRun run = attempt({.fault = fault, .spared = spared, .most_refused = 1});
    if (run.refused == 0) return false;
    ++report_.lone_faults;
    if (run.outcome.status == Status::passed) has_leaked(std::move(run));
    return true;
  }

  /// The runs whose actions fail a check once a suspect is given its memory.
  void find_lost_checks() {
    for (const auto& [budget, refused_before] : sweeper_.suspects().all()) {
      if (!report_.failed_budgets.empty() && report_.failed_budgets.back() == budget) continue;
      SweepRun run =
          sweeper_.run({.spared = budget, .most_refused = refused_before, .checks = false}, false);
      std::erase_if(run.outcome.failures,
                    [](const Failure& failure) { return failure.kind != FailureKind::assertion; });
      if (!run.outcome.failures.empty()) add_failed(std::move(run));
    }
  }

  SweepRun attempt(const RunOrder& order) {
    SweepRun run = sweeper_.run(order, findings_.wants_detail());
    const bool has_failed = take_over(run.outcome);
    if (has_failed) add_failed(run);
    is_over_ = run.outcome.status == Status::skipped || (has_failed && run.refused == 0) ||
               std::ranges::any_of(run.outcome.failures, [](const Failure& failure) {
                 return failure.kind == FailureKind::timeout;
               });
    return run;
  }

  /// What a run without a fault leaves open is meant to be. A run that leaves more has failed.
  bool has_leaked(SweepRun run) {
    if (run.left_open.size() <= kept_open_.size()) return false;
    for (const std::string& kept : kept_open_) {
      const auto found = std::ranges::find(run.left_open, kept);
      if (found != run.left_open.end()) run.left_open.erase(found);
    }
    run.has_leaked = true;
    run.outcome.failures = {
        {.kind = FailureKind::assertion,
         .message = "still open after the check: " + join(run.left_open, ", ")}};
    add_failed(std::move(run));
    return true;
  }

  void add_failed(SweepRun run) {
    report_.failed_budgets.push_back(run.budget);
    findings_.add(std::move(run));
  }

  Sweeper& sweeper_;
  SweepFindings& findings_;
  SweepReport report_;
  std::vector<std::string> kept_open_;
  bool is_over_ = false;
};

}  // namespace

SweepReport sweep(Resource resource, int error, FunctionRef<void()> action,
                  FunctionRef<void()> check, Position position) {
  const BudgetsSetAside set_aside;
  if (const std::error_code problem = check_can_arm(resource, error, position)) return {problem};

  join_running_test();
  Sweeper sweeper(resource, error, action, check);
  const std::string name = resource == Resource::allocations
                               ? "sweep_allocations"
                               : "sweep_files (" + std::generic_category().message(error) + ")";
  SweepFindings findings(name, position);
  SweepReport report = Sweep(sweeper, findings).run(resource);
  findings.report_the_rest();
  if (report.faults + report.lone_faults == 0 && report.failed_budgets.empty()) {
    add_notice(position, name + " found no call to make fail.");
  }
  return report;
}

}  // namespace assay::detail

bool assay::has_leaks() { return detail::os::has_leaks(); }
