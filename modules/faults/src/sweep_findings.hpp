// Turns a sweep's failed runs into failures of the running test. One fault in a loop can fail
// thousands of budgets, and naming a stack is slow. So the first few are reported at once and in
// full, and the rest at the end, grouped by the call that was made to fail.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "assay/faults/meter.hpp"
#include "assay/outcome/outcome.hpp"
#include "assay/trial/body.hpp"

namespace assay::detail {

struct SweepRun {
  std::size_t budget = 0;
  std::string call;   ///< The first that was made to fail; empty if the run met no fault.
  std::string trace;  ///< Its stack, not yet named.
  Fault fault = Fault::refusal;
  bool is_lone = false;                ///< Whether the later calls were let succeed.
  std::size_t refused = 0;             ///< Or made short.
  bool reached_check = false;          ///< With no failure so far.
  std::vector<std::string> left_open;  ///< Opened by the action, and open after the check.
  bool has_leaked = false;
  Outcome outcome;
};

class SweepFindings {
 public:
  /// `sweep` is what messages call it.
  SweepFindings(std::string sweep, Position position)
      : sweep_(std::move(sweep)), position_(position) {}

  /// Whether the next failed run will be reported in full.
  bool wants_detail() const;
  void add(SweepRun run);
  void report_the_rest();

 private:
  struct Group {
    SweepRun first;
    std::vector<std::size_t> budgets;
  };
  void report(const SweepRun& run, const std::vector<std::size_t>& budgets, bool in_full);
  const std::string& named(const SweepRun& run);

  std::string sweep_;
  Position position_;
  std::size_t reported_ = 0;
  std::vector<Group> rest_;
  std::map<std::string, std::string> named_traces_;
};

enum class SweepPart { action, check };

/// Such as "the check crashed".
std::string what_went_wrong(SweepPart running, FailureKind kind);
/// A run's failures and notes, and `in_full` also their stacks and its output.
std::string what_followed(const Outcome& outcome, bool in_full);

/// "budget 3", or "budgets 1, 4-9". They are in rising order.
std::string describe_budgets(const std::vector<std::size_t>& budgets);

}  // namespace assay::detail
