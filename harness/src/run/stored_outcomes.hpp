// What earlier runs left in the build folder, whoever started them.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "../project/ctest_log.hpp"
#include "assay/harness/run.hpp"

namespace assay::detail {

/// The outcome of a test that has not run: its name and place, with this status.
Outcome unrun_outcome(const SelectedTest& test, Status status, const std::string& reason = {});

/// Makes `status`, which CTest gave, the outcome's own. CTest has the last word on a test with
/// properties such as WILL_FAIL.
void take_ctest_verdict(Outcome& outcome, Status status, const std::string& reason);

/// What the test's outcome file holds. Nothing when there is none, or it cannot be read.
std::optional<Outcome> read_outcome(const SelectedTest& test);

class StoredOutcomes {
 public:
  explicit StoredOutcomes(const Project& project) : project_(project) {}

  /// The latest, however old, from its outcome file or from ctest's log.
  std::optional<Outcome> find(const SelectedTest& test);

 private:
  const Project& project_;
  std::optional<std::map<std::string, LoggedTest>> logged_;
};

}  // namespace assay::detail
