// Only a supervisor outlives a crash. When a test's process ends in a part of the test, the test
// runs again, and is told how that part ended. So later subtests get their verdicts, `assay::run`
// gets a failure for its report, and a property gets a case to shrink.
#pragma once

#include <optional>
#include <vector>

#include "assay/supervisor/outcome_builder.hpp"

namespace assay::detail {

class Attempts {
 public:
  /// Each costs another run of the test.
  static constexpr std::size_t most_ended_parts = 100;

  /// True if the test is to run again, with what this has added to `request`.
  bool add(Attempt attempt, Request& request);
  /// Of them all. An end that the test's code never heard of fails the test.
  Outcome outcome() &&;

 private:
  std::optional<Outcome> outcome_;
  std::vector<EndedPart> ended_apart_;
  std::set<std::string> recalled_;
  std::size_t count_ = 0;
};

}  // namespace assay::detail
