// From a case at which a search has stopped to a report, unless its failure is known. It runs in
// the turn's own process, in which no case has run.
#pragma once

#include "assay/fuzz/turn.hpp"
#include "investigation.hpp"
#include "worker.hpp"

namespace assay::detail {

class Triage {
 public:
  /// Borrows its arguments. In a process that was started for a replay, it runs that.
  Triage(const Property& property, Plan& plan, const TurnOrder& order, KnownFailures& known);

  CaseLimits limits() const { return full_; }

  /// Runs the examples and the regressions. True if any has failed or skipped.
  bool report_given_cases();
  /// Whether it has reported `search`, which has failed. `slowest_case_ms` is raised if the case is
  /// only slow. `remark` is a line for the report.
  bool report_found(Search search, double& slowest_case_ms, const std::string& remark);

 private:
  void set_limits(CaseLimits limits);
  CaseResult replay(const Search& search, const std::vector<std::uint64_t>& draws,
                    bool is_afresh = false);
  /// Empty `result.failures` if the case is within the full limits after all.
  Counterexample shrink_runaway(const Search& search, double slowest_case_ms);
  /// False if nothing is left to report.
  bool complete(Counterexample& found);

  const Property& property_;
  Plan& plan_;
  const TurnOrder& order_;
  KnownFailures& known_;
  CaseLimits full_;
  CaseLimits limits_;
  std::function<void(Choices&, std::size_t)> run_limited_;
  Property limited_;
  Cases cases_;
};

}  // namespace assay::detail
