// What earlier runs left in the build folder, whoever started them.
#pragma once

#include <map>
#include <optional>
#include <string>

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
  struct Logged {
    Status status = Status::failed;
    double duration_ms = 0;
    std::string output;
  };
  void read_ctest_log();

  const Project& project_;
  /// The tests of ctest's last run, and when that ended.
  std::map<std::string, Logged> logged_;
  bool has_read_log_ = false;
  double logged_ms_ = 0;
};

}  // namespace assay::detail
