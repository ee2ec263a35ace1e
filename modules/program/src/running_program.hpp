// One started program: its pipes, its limits and its end. Nothing here blocks except `Wait::sleep`,
// and all three pipes are served in each turn, so no amount of input or output deadlocks.
//
// The program has ended when its process has, not when its pipes close: a child that it left
// behind may hold those for ever. Not thread-safe.
#pragma once

#include <array>
#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "assay/base/time.hpp"
#include "assay/outcome/outcome.hpp"
#include "assay/program/process.hpp"
#include "assay/system/memory.hpp"
#include "assay/system/process.hpp"

namespace assay::detail {

class RunningProgram {
 public:
  struct Streams {
    bool keep_input_open = false;
    bool errors_to_output = false;
  };

  /// What the next turn waits for. It refers to nothing, so a lock need not be held to sleep.
  struct Wait {
    enum Slot : std::size_t { input, output, errors, end, interruption, slots };
    std::array<os::Interest, slots> interests = {};
    Clock::time_point until = Clock::time_point::max();

    void sleep();
  };

  /// Takes the input and the limits from `command`. Throws Error when it does not start.
  RunningProgram(os::Spawn how, const Command& command, Streams streams);

  Wait next_wait();
  /// Moves the bytes that `wait` found ready, notices the end, and enforces the limits.
  void advance(const Wait& wait);

  void write(std::string_view bytes);
  void close_input() { input_is_whole_ = true; }
  bool input_is_closed() const { return input_is_whole_; }
  void signal(int number) const { child_.signal(number); }
  /// Kills it and its descendants.
  void kill();
  /// Ends it here and now, as a failure, when a turn has thrown.
  void abandon(std::string_view reason);

  int id() const { return child_.id(); }
  const std::string& title() const { return title_; }
  const std::string& out() const { return out_.bytes; }
  const std::string& err() const { return err_.bytes; }
  const std::optional<os::ExitStatus>& status() const { return status_; }
  /// Whether more output may come, from it or from what it left behind.
  bool has_open_output() const { return out_.pipe || err_.pipe; }

  /// Once it has ended. The second form moves the output out.
  ProgramOutput result() const;
  ProgramOutput take_result();
  /// The limit that it passed, given once.
  std::optional<Failure> take_failure() { return std::exchange(failure_, std::nullopt); }

 private:
  struct Collected {
    os::Descriptor pipe;
    std::string bytes;
    void collect();
  };

  os::Child start(os::Spawn how, Streams streams);
  void feed();
  void finish();
  void enforce_limits();
  void fail_for_memory(std::int64_t used);

  std::string title_;
  std::string pending_input_;
  std::size_t input_sent_ = 0;
  bool input_is_whole_;
  /// The reading end stays open here too, so a program that ignores its input raises no SIGPIPE.
  os::Pipe input_;
  Collected out_;
  Collected err_;
  os::Child child_;
  os::MemoryGauge memory_{child_.id()};

  std::chrono::milliseconds time_limit_;
  std::int64_t memory_limit_;
  Clock::time_point deadline_ = Clock::time_point::max();
  Clock::time_point next_memory_check_ = Clock::time_point::max();
  bool killed_ = false;
  std::optional<os::ExitStatus> status_;
  std::optional<Failure> failure_;
};

/// `limit` from now; never, for zero.
Clock::time_point deadline_after(std::chrono::milliseconds limit);

}  // namespace assay::detail
