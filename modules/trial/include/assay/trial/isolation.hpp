// Running a body apart from the test around it: what it reports is returned, and neither printed
// nor counted against that test. Properties, sweeps and `assay::run` stand on this.
#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "assay/base/function_ref.hpp"
#include "assay/outcome/outcome.hpp"
#include "assay/supervisor/limits.hpp"

namespace assay::detail {

/// Runs `body` in this process, guarded, in a new scope with the current one's name.
Outcome capture(FunctionRef<void()> body);

struct Isolation {
  /// Of the new test scope. Empty: a scope inside the current one, with its name.
  std::string name = {};
  /// Zero means none. It is not scaled. `set_timeout` in the body replaces it.
  std::chrono::milliseconds limit = {};
  /// Called about every 10 ms. A failure ends the body as a time limit does, with its stack.
  FunctionRef<std::optional<Failure>()> watchdog = {};
  /// Naming frames takes tens of milliseconds. Without it a crash's `stack` has raw frames, which
  /// are equal for equal places in processes forked from this one.
  bool name_frames = true;
  /// Whether the fork ends with the checks that a program's exit makes: the exit handlers that the
  /// body has added, and the search for leaked mocks and memory. LeakSanitizer takes about 10 ms.
  bool check_leaks = true;
  /// Asked in the fork when the body has returned. If so, and LeakSanitizer finds nothing, the fork
  /// goes on as the program: `isolate` returns there, and not here. It takes the place of
  /// `check_leaks`, since the program's own exit will do the checks.
  FunctionRef<bool()> goes_on = {};
};

/// As `capture`, but in a forked process, which runs none of this one's exit handlers. A crash, an
/// exit, a sanitizer's report and the time limit are failures, and the outcome has the body's
/// output. To get more back, have the body write to an os::SharedMemory.
Outcome isolate(FunctionRef<void()> body, const Isolation& how = {});

/// As `capture`, but the program outlives a crash, an exit and the limit: it then goes on in a copy
/// of itself from before the body, with another process id and no other thread. It uses neither
/// `name` nor `check_leaks`. Off the main thread and under a debugger it is just `capture`.
Outcome capture_surviving(FunctionRef<void()> body, const Isolation& how = {});
/// For such a copy, where a destructor could wait for a lost thread: ends the running test, which
/// has failed, and the process, with no exit handlers. Returns inside a body that is captured.
void abandon_test();

/// False under a debugger, and in a process with other threads, which a fork would lose.
bool can_isolate();

/// When the innermost time limit runs out, and how long it is, scaled. Nothing when there is none.
std::optional<Deadline> current_deadline();
/// `limit` times ASSAY_TIMEOUT_SCALE.
std::chrono::milliseconds scaled(std::chrono::milliseconds limit);

}  // namespace assay::detail
