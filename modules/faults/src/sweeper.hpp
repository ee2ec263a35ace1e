// One run of a sweep's action and check, with the fault that it is ordered to meet.
#pragma once

#include "assay/faults/meter.hpp"
#include "suspects.hpp"
#include "sweep_findings.hpp"
#include "sweep_runs.hpp"

namespace assay::detail {

struct RunOrder {
  Fault fault = Fault::refusal;
  std::size_t spared = 0;        ///< How many calls that could meet the fault do not.
  std::size_t most_refused = 0;  ///< Zero: all the later ones.
  bool checks = true;
  bool wants_suspects = false;
};

class Sweeper {
 public:
  /// Borrows its arguments.
  Sweeper(Resource resource, int error, FunctionRef<void()> action, FunctionRef<void()> check);

  SweepRun run(const RunOrder& order, bool name_frames);
  /// Of the runs that wanted them.
  const Suspects& suspects() const { return suspects_; }

 private:
  void serve(std::string_view input, char* slate);

  Resource resource_;
  int error_;
  FunctionRef<void()> action_;
  FunctionRef<void()> check_;
  Suspects suspects_;
  SweepRuns runs_;
};

}  // namespace assay::detail
