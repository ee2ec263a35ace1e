// What every kind of sweep needs to run the user's code in a process of its own.
#pragma once

#include <functional>
#include <string>
#include <utility>

#include "assay/faults/meter.hpp"
#include "assay/trial/context.hpp"
#include "assay/trial/isolation.hpp"

namespace assay::detail {

/// Sets the caller's own budgets aside. OwnWork would not do: the runs would inherit it.
class BudgetsSetAside {
 public:
  BudgetsSetAside() = default;
  ~BudgetsSetAside() {
    allocation_meter = allocations_;
    file_meter = files_;
  }
  BudgetsSetAside(const BudgetsSetAside&) = delete;
  BudgetsSetAside& operator=(const BudgetsSetAside&) = delete;

 private:
  Meter allocations_ = std::exchange(allocation_meter, {});
  Meter files_ = std::exchange(file_meter, {});
};

/// Gives every run the temp_dir() of the body around the sweep, where that body put its files.
class SharingTempDir : public TestRunner {
 public:
  bool choose_row(std::size_t index, const std::string& name) override {
    return outer_.choose_row(index, name);
  }
  void report_limit(std::chrono::milliseconds limit) override { outer_.report_limit(limit); }
  std::optional<bool> check_snapshot(const std::string& name, std::string_view actual) override {
    return outer_.check_snapshot(name, actual);
  }
  std::filesystem::path temp_dir() override {
    return folder_.empty() ? outer_.temp_dir() : folder_;
  }

 private:
  TestRunner& outer_ = TestRunner::current();
  std::filesystem::path folder_ =
      Scope::current() != nullptr ? outer_.temp_dir() : std::filesystem::path();
};

class SweepRuns {
 public:
  using Serve = std::function<void(std::string_view input, char* slate)>;

  /// As an Isolator's, so in a process that was started for a run it calls `serve`.
  SweepRuns(Serve serve, std::size_t slate_size);

  /// The outcome has the failures of the run's subtests as its own.
  Outcome run(std::string input, bool name_frames);
  char* slate() { return isolator_.slate(); }

 private:
  SharingTempDir runner_;
  Serve serve_;
  Isolator isolator_;
};

/// Passes a run's snapshots, and its skip, on to the running test. True if the run has failed.
bool take_over(const Outcome& outcome);

/// Adds a line to the running test's report, which is shown on a pass too.
void add_notice(Position position, const std::string& text);

}  // namespace assay::detail
