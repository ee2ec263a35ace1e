// A RunningProgram with a thread that takes its turns, and the lock that lets a test look at it.
#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <thread>

#include "assay/trial/last_check.hpp"
#include "program_note.hpp"
#include "running_program.hpp"

namespace assay::detail {

class BackgroundProgram {
 public:
  /// `position` is where a limit that the program passes is reported.
  BackgroundProgram(std::unique_ptr<RunningProgram> program, Position position);
  /// Kills a program that is still running.
  ~BackgroundProgram();
  BackgroundProgram(const BackgroundProgram&) = delete;
  BackgroundProgram& operator=(const BackgroundProgram&) = delete;

  /// Calls `action` with the program, under the lock.
  template <class Action>
  auto look(Action action) {
    const auto lock = lock_as_owner();
    return action(std::as_const(*program_));
  }
  /// As `look`, and has the thread act on the change.
  void change(FunctionRef<void(RunningProgram&)> action);

  enum class Waited { done, ended, late };
  /// Calls `done` under the lock after each change, until it holds or the program has ended.
  Waited wait_until(Clock::time_point deadline, FunctionRef<bool(const RunningProgram&)> done = {});

  /// Brings the note up to date, and fails the test, once, if the program passed a limit.
  void report();

  /// Fails the test, once, if the program has crashed and the test neither saw nor caused that.
  void report_unseen_crash();

  void retire_note() const { note_.retire(); }

  /// False in a forked copy of the test, which has neither the thread nor the child.
  bool belongs_to_this_process() const;

  /// How much of standard output and of standard error the test's waits have passed over.
  std::size_t out_seen = 0;
  std::size_t err_seen = 0;
  /// Whether the test has been told that it ended.
  bool end_seen = false;
  std::set<int> signals_sent;

 private:
  /// Throws Error in a forked copy of the test, where a wait would never end.
  std::unique_lock<std::mutex> lock_as_owner();
  void take_turns();

  std::unique_ptr<RunningProgram> program_;
  Position position_;
  ProgramNote note_;
  int owner_;
  os::Pipe interruptions_;
  std::mutex mutex_;
  std::condition_variable changed_;
  bool leaving_ = false;
  LastCheck if_leaked_{[this] {
    report();
    report_unseen_crash();
  }};
  std::thread thread_;
};

}  // namespace assay::detail
