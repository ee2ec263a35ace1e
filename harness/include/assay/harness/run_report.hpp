// What a run produced, and who hears of it while it goes on.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "assay/outcome/outcome.hpp"

namespace assay::detail {

struct Coverage;

/// Which part of a larger run a report is, with all that `merge` needs to find a gap.
struct ShardRecord {
  int index = 0;  ///< From 1.
  int count = 0;
  std::string build = {};  ///< A hash of the programs under test.
  std::string split = {};  ///< A hash of which test went to which shard, and then any --run.
  std::vector<std::string> assigned = {};  ///< The names of this shard's tests.
};

struct RunReport {
  /// Every selected test, in the project's order. One that did not get to run is `stale`, with
  /// the reason as a failure of kind `error`.
  std::vector<Outcome> tests;
  double duration_ms = 0;
  int jobs = 0;  ///< Zero when it is not known, as after a CTest run.
  bool interrupted = false;
  std::optional<ShardRecord> shard = {};
  /// How many of the last `tests` were not selected: fixtures, and a step that has failed.
  std::size_t added = 0;
  /// Of one that was read: how its totals differ from its tests, or empty.
  std::string miscount = {};
  std::shared_ptr<const Coverage> coverage = {};
};

/// How many tests have each status. Rows and subtests count through their test.
class Totals {
 public:
  Totals() = default;
  explicit Totals(const std::vector<Outcome>& tests) {
    for (const Outcome& test : tests) add(test.status);
  }

  void add(Status status) { ++counts_[static_cast<std::size_t>(status)]; }
  std::size_t operator[](Status status) const { return counts_[static_cast<std::size_t>(status)]; }
  bool any_bad() const { return (*this)[Status::failed] + (*this)[Status::stale] > 0; }

 private:
  std::array<std::size_t, static_cast<std::size_t>(Status::stale) + 1> counts_ = {};
};

/// Calls `change` with an outcome, and with its rows, subtests and attempts at any depth.
template <class Change>
void for_each_within(Outcome& outcome, const Change& change) {
  change(outcome);
  for (Outcome& child : outcome.children) for_each_within(child, change);
  for (Outcome& attempt : outcome.attempts) for_each_within(attempt, change);
}

inline bool succeeded(const RunReport& report) {
  return !report.interrupted && !Totals(report.tests).any_bad();
}

/// Called on the scheduler's thread, between tests: be quick.
class RunObserver {
 public:
  virtual ~RunObserver() = default;
  virtual void run_started(std::size_t /*tests*/, int /*jobs*/) {}
  /// A test or one of its rows now occupies `job`, counted from 1.
  virtual void job_started(int /*job*/, const std::string& /*name*/) {}
  virtual void job_finished(int /*job*/) {}
  /// Once for each test, when its last attempt and all its rows are done.
  virtual void test_finished(const Outcome& /*outcome*/) {}
  /// The same, for a test that the run's interruption has ended.
  virtual void test_interrupted(const Outcome& outcome) { test_finished(outcome); }
  /// Something to tell the user once, such as why an executable starts afresh.
  virtual void notice(const std::string& /*text*/) {}
  /// About ten times a second.
  virtual void tick() {}
  virtual void run_finished() {}
};

}  // namespace assay::detail
