// The two kinds of run that a sweep of power cuts makes, each in a process of its own.
#pragma once

#include <string>

#include "assay/faults.hpp"
#include "disk_model.hpp"
#include "sweep_runs.hpp"

namespace assay::detail {

class PowerCutRuns {
 public:
  /// Borrows its arguments.
  PowerCutRuns(const std::string& folder, FunctionRef<void()> action,
               FunctionRef<void(PowerCut)> check);

  /// Runs the action, and fills `recording` if it passes. Throws Error if it cannot be recorded.
  Outcome record(Recording& recording);
  /// Lays out `state`, and runs the check. Its stacks are not yet named.
  Outcome check(Tree state, PowerCut cut);

 private:
  void serve(std::string_view input, char* slate);

  const std::string& folder_;
  FunctionRef<void()> action_;
  FunctionRef<void(PowerCut)> check_;
  SweepRuns runs_;
};

}  // namespace assay::detail
