// Signals, as a supervisor and a test's process each need them.
#pragma once

#include <chrono>
#include <csignal>
#include <memory>

#include "assay/base/function_ref.hpp"
#include "assay/system/process.hpp"

namespace assay::detail::os {

/// While it lives, Ctrl-C, SIGTERM and a hang-up do not end this process but make a descriptor
/// readable, and writing to a closed pipe is an ordinary error.
class Interrupts {
 public:
  Interrupts();
  ~Interrupts();
  Interrupts(const Interrupts&) = delete;
  Interrupts& operator=(const Interrupts&) = delete;

  int descriptor() const;
  /// The first such signal to have come, or 0.
  int received();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Runs `action`, and undoes any change that it made to the handling of SIGPIPE.
void keeping_sigpipe(FunctionRef<void()> action);

/// The signal that asks a process where it is, just before it is ended.
int stop_signal();

/// Has `handler` called, on a stack of its own, when this process crashes or gets `stop_signal()`,
/// and with 0 when a sanitizer is about to end it. The process then dies as it would have. A
/// handler that the program or a sanitizer has installed is left in place. Returns the `handler`
/// of the call before; null is none.
using FatalHandler = void (*)(int signal);
FatalHandler on_fatal_signal(FatalHandler handler);

/// Sends this process `stop_signal()` after `delay`, in place of any earlier request. Zero cancels.
void stop_after(std::chrono::milliseconds delay);

/// Ends this process after `delay`, whatever it is doing.
void end_after(std::chrono::seconds delay);

/// Has `signal` sent to this process when its parent ends.
void end_with_parent(int signal = kill_signal);
/// Leaves the parent's process group, so that neither gets what is sent to the other's group.
void start_own_group();

}  // namespace assay::detail::os
