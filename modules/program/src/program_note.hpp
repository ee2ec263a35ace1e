// Keeps a note in the running test of what one program has printed. The note is rewritten as the
// program goes on, because a test that crashes or is stopped gets no chance to write one at the
// end.
#pragma once

#include <cstdint>
#include <string>

#include "assay/base/function_ref.hpp"
#include "running_program.hpp"

namespace assay::detail {

class ProgramNote {
 public:
  ProgramNote();

  /// Writes `describe()` if the program has printed more and the last writing is long enough ago.
  /// Otherwise shortens `wait`, so that the next call comes in time.
  void keep_current(const RunningProgram& program, RunningProgram::Wait& wait,
                    FunctionRef<std::string()> describe);
  void write(FunctionRef<std::string()> describe) const;
  /// Lets the note make way, once several later programs have ended too.
  void retire() const;

 private:
  std::uint64_t id_;
  std::chrono::milliseconds interval_;
  Clock::time_point due_;
  std::size_t bytes_noted_ = std::string::npos;
};

/// Takes the program's turns on this thread until it has ended, keeping `note` current.
void follow_to_end(RunningProgram& program, ProgramNote& note, FunctionRef<std::string()> describe);

/// The command, how it ended if it has, and the start and the end of its output.
std::string describe_program(const RunningProgram& program);

/// Fails the running test at the user's call.
void fail_at(Position position, Failure failure);

}  // namespace assay::detail
