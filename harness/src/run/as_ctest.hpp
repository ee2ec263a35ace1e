// One attempt at a test that starts just as CTest starts it: one that Assay did not declare, or one
// of its own whose supervisor must be behind a launcher or on certain processors.
#pragma once

#include "../jobs/plain_run.hpp"
#include "lanes.hpp"
#include "round.hpp"

namespace assay::detail {

bool starts_as_under_ctest(const SelectedTest& test);

class AttemptAsCTest {
 public:
  /// From now on the test's last outcome no longer counts.
  AttemptAsCTest(const RunContext& context, const SelectedTest& test, Assignment assignment);
  AttemptAsCTest(const AttemptAsCTest&) = delete;
  AttemptAsCTest& operator=(const AttemptAsCTest&) = delete;

  PlainTest plan(std::vector<std::string> found_command, const Allotment& allotment) const;
  /// Makes the test's outcome from that of its command, and saves it.
  Outcome finish(Outcome of_command);

 private:
  std::chrono::milliseconds limit_of(const std::vector<Record>& properties) const;

  const RunContext& context_;
  SelectedTest test_;
  Assignment assignment_;
  OutcomeFile file_;
};

}  // namespace assay::detail
