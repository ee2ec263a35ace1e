// The order that shows a failure soonest: the last failures, and then the tests with the best
// chance of failing for the time that they take.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "history.hpp"
#include "stored_outcomes.hpp"

namespace assay::detail {

class FailureOrder {
 public:
  FailureOrder(const Project& project, const History& history,
               const std::vector<std::string>& saved);

  /// Above 1. Higher goes first.
  double priority_of(const SelectedTest& test);

 private:
  double chance_of(const SelectedTest& test);

  const History& history_;
  StoredOutcomes stored_;
  std::vector<std::string> saved_stems_;
  std::map<const ListedSuite*, bool> is_rebuilt_;
};

}  // namespace assay::detail
