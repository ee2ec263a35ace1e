// One run of a command as CTest would run it: with no sandbox, and no claim on the processes that
// it leaves, so that a fixture's server lives on. A supervisor adopts and ends those, so such a
// test is a child of the scheduler itself. It is over when it has exited and its output has ended.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "assay/supervisor/ctest_entry.hpp"
#include "assay/supervisor/output.hpp"
#include "assay/system/process.hpp"

namespace assay::detail {

struct PlainTest {
  Outcome outcome;  ///< What is known before it runs.
  os::Spawn how;
  std::vector<Record> properties;
  std::chrono::milliseconds limit = {};  ///< Zero is none.
  std::vector<int> processors = {};      ///< Empty for any.
};

class PlainRun {
 public:
  /// `relay` is a descriptor for its output as it comes, if that is wanted.
  PlainRun(PlainTest test, std::optional<int> relay);
  /// Ends a test that is still running.
  ~PlainRun();
  PlainRun(const PlainRun&) = delete;
  PlainRun& operator=(const PlainRun&) = delete;

  /// Readable when `poll` has news; may be negative.
  int descriptor();
  /// When `poll` is to be called though that is not readable.
  std::optional<Clock::time_point> deadline();
  /// Gives the outcome, once. A test that was interrupted is `stale`.
  std::optional<Outcome> poll(bool is_readable);
  /// Passes the signal on, and soon ends the test.
  void interrupt(int signal);
  /// Its process group, or 0 if it never started.
  int group() const { return child_ ? child_->id() : 0; }

 private:
  void start();
  void read_output();
  void kill();
  Outcome finish(const os::ExitStatus& status);

  PlainTest test_;
  std::optional<int> relay_;
  CTestWatch watch_;
  KeptOutput output_;
  os::Descriptor pipe_;
  std::optional<os::Child> child_;
  Clock::time_point started_ = Clock::now();
  std::optional<Clock::time_point> killed_at_;  ///< Set by an interrupt.
};

}  // namespace assay::detail
