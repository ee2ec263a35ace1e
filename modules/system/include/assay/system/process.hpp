// Starting, waiting for and ending one child process.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "assay/system/descriptor.hpp"
#include "assay/system/environment.hpp"
#include "assay/system/kept_statuses.hpp"

namespace assay::detail::os {

/// SIGKILL. Windows has no signals between processes: there SIGINT and SIGTERM reach an
/// `Interrupts`, and otherwise any signal ends a process at once, as if by that signal.
inline constexpr int kill_signal = 9;

/// The number of one such as "SIGINT", if this system has it.
std::optional<int> signal_named(std::string_view name);
/// Whether a program gets it for a fault of its own.
bool is_crash_signal(int signal);

struct ExitStatus {
  /// The `code` of a child that something else has reaped.
  static constexpr int unknown = -1;

  int code = 0;    ///< What it passed to exit; 0 when a signal ended it.
  int signal = 0;  ///< The signal that ended it, or 0.
  std::int64_t peak_memory_bytes = 0;

  bool succeeded() const { return code == 0 && signal == 0; }
  /// "status 3" or "SIGSEGV (Segmentation fault)".
  std::string describe() const;
};

/// Owns a child: the destructor kills and reaps one that has not been waited for.
class Child {
 public:
  explicit Child(int id, std::unique_ptr<KeptStatuses> kept = {})
      : id_(id), kept_(std::move(kept)) {}
  Child(int id, Descriptor exit_descriptor)
      : id_(id), exit_descriptor_(std::move(exit_descriptor)) {}
  Child(Child&& other) noexcept;
  Child& operator=(Child&&) = delete;
  ~Child();

  int id() const { return id_; }
  /// A descriptor that becomes readable when the child ends. It is negative where the system has
  /// none (Valgrind, old kernels); call `poll` every millisecond then.
  int exit_descriptor();
  std::optional<ExitStatus> poll();
  ExitStatus wait();
  /// Does nothing once the child has been waited for.
  void signal(int number) const;
  /// Where the system can, stops it until it is killed.
  void pause() const;

 private:
  std::optional<ExitStatus> reap(bool waits);
  std::optional<ExitStatus> ask_for_status(bool waits);

  int id_;
  std::unique_ptr<KeptStatuses> kept_;
  std::optional<Descriptor> exit_descriptor_;
  std::optional<ExitStatus> status_;
};

/// Changes whenever a Child is found to have ended.
unsigned children_waited_for();

struct Spawn {
  static constexpr int inherit = -1;
  static constexpr int null = -2;

  std::vector<std::string> arguments;  ///< The first is found on this process's PATH.
  EnvironmentChanges environment = {};
  std::string folder = {};  ///< Empty: this process's.
  int input = null;
  int output = inherit;
  int errors = inherit;
  std::vector<int> shared = {};  ///< Further descriptors that the child gets, by the same number.
  bool own_group = false;
};

/// The child has no signal blocked, and does not ignore SIGPIPE. Throws when the program does not
/// start.
Child spawn(const Spawn& how);

struct Captured {
  ExitStatus status;
  std::string output;
};
/// Runs to the end. The result has standard output, and errors too unless `how` directs them.
Captured run_capturing(Spawn how);

/// False in a portable build, which starts every process with exec.
bool can_fork();

/// The program knows of a `copy`: its fork handlers run, and its streams are flushed first. A
/// `new_start` is to pass for a process that has just got this far by itself.
enum class Fork { copy, new_start };
/// Gives nothing in the child, which dies with its parent.
std::optional<Child> fork_child(Fork kind = Fork::copy);

/// Has `handler` called in each fork that this process makes by itself.
void in_each_fork(void (*handler)());

/// Replaces this process, or on Windows runs the program and ends with its status. Only returns by
/// throwing.
[[noreturn]] void become(const std::vector<std::string>& arguments);
/// Ends this process with no exit handlers.
[[noreturn]] void exit_now(int status);
/// A test executable announces each `_exit` or `_Exit` that its own code calls, `exit_now`
/// included. So `handler` may be called in a signal handler, and after `vfork`.
void at_immediate_exit(void (*handler)());
void announce_immediate_exit();

/// As `std::at_quick_exit`, where the C library has that.
void at_quick_exit(void (*handler)());
/// Has `handler` called at exit, after the destructors of all statics. There is room for a few.
void after_statics(void (*handler)());

void flush_streams();

}  // namespace assay::detail::os
