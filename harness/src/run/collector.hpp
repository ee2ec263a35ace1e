// Keeps the outcomes of a run as they come, round after round and copy by copy.
#pragma once

#include <set>
#include <vector>

#include "round.hpp"

namespace assay::detail {

class Collector {
 public:
  /// `report` gets one outcome for each test, however many copies of it the context has.
  Collector(RunContext& context, RunReport& report);

  /// `index` is into the context's tests.
  void take(std::size_t index, Outcome outcome);
  /// Gives an outcome to each test that has none, and notes them all in the history.
  void finish(History& history);

  bool any_failed() const { return any_failed_; }

 private:
  void store_failure(std::size_t index) const;

  RunContext& context_;
  RunReport& report_;
  std::vector<std::size_t> places_;  ///< In the report, for each of the context's tests.
  std::vector<RepeatRecord> repeats_;
  std::vector<bool> has_run_;
  std::set<std::string> cut_short_;
  bool any_failed_ = false;
};

}  // namespace assay::detail
