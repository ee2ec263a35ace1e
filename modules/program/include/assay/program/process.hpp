// Running real programs from a test.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <iosfwd>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "assay/trial/body.hpp"

namespace assay {

// Running a program to its end. No shell is involved, so what goes in and what comes out are
// unchanged. What goes wrong (an unknown name, a program that does not start, a limit) fails the
// running test at the caller's line and still returns, with a status that is not 0.

namespace detail {
/// A name is deduced, since GCC 12 would take `{.program = "x"}` for a std::string too.
template <class T>
concept ProgramName = std::is_constructible_v<std::string, const T&>;
}  // namespace detail

struct Command {
  std::string program;
  std::vector<std::string> args = {};
  std::map<std::string, std::string> env = {};  ///< Added to the test's own environment.
  std::filesystem::path cwd = {};               ///< Empty: the test's working folder.
  std::string input = {};
  /// Past either limit the program and its descendants are killed. Zero means none.
  std::chrono::milliseconds timeout = {};
  std::int64_t memory_limit = 0;            ///< Resident bytes, with those of its descendants.
  std::vector<std::string> unset_env = {};  ///< Taken out of the test's own environment.
};

struct ProgramOutput {
  /// The status of a program that could not be started, as in a shell.
  static constexpr int not_started = 127;

  int status = 0;  ///< What it passed to exit, or 128 plus `signal`.
  int signal = 0;  ///< The signal that ended it, or 0.
  std::string out = {};
  std::string err = {};

  bool succeeded() const { return status == 0; }
  bool operator==(const ProgramOutput&) const = default;
};

/// The status, then each stream that is not empty. Snapshots keep this, so it is a stored format.
std::string to_string(const ProgramOutput& output);
std::ostream& operator<<(std::ostream& stream, const ProgramOutput& output);

/// Runs an executable or task of the package, by its name in CMake.
ProgramOutput run_program(const Command& command, Position position = Position::here());
template <detail::ProgramName Name>
ProgramOutput run_program(const Name& name, std::vector<std::string> args = {},
                          Position position = Position::here()) {
  return run_program(Command{std::string(name), std::move(args)}, position);
}

/// Runs any program: a path, or a name on the PATH that the program will have.
ProgramOutput run_on_path(const Command& command, Position position = Position::here());
template <detail::ProgramName Name>
ProgramOutput run_on_path(const Name& name, std::vector<std::string> args = {},
                          Position position = Position::here()) {
  return run_on_path(Command{std::string(name), std::move(args)}, position);
}

/// The file behind an executable of the package, to hand to another program. For a task it is the
/// first word of its command. Throws Error, listing the known names, for any other name.
std::filesystem::path program_path(const std::string& name);

// A program that runs beside the test. A thread feeds it and collects its output all the time, so
// it never stalls on a full pipe while the test is busy talking to it some other way.

namespace detail {
class BackgroundProgram;
}

/// Owns the program. Use it from one thread at a time.
///
/// Each wait has a limit, which ASSAY_TIMEOUT_SCALE multiplies; zero means none. A wait that
/// reaches it, or that can no longer succeed because the program has ended, fails the test.
class Process {
 public:
  using Limit = std::chrono::milliseconds;
  static constexpr Limit default_limit = std::chrono::seconds(30);
  static constexpr Limit default_grace = std::chrono::seconds(1);

  /// Holds no program, like one that did not start: each wait returns its failure value at once.
  Process();
  explicit Process(std::unique_ptr<detail::BackgroundProgram> program);
  Process(Process&& other) noexcept;
  Process& operator=(Process&& other) noexcept;
  /// As `stop`. A crash that the test has not waited for, or caused by `signal`, fails it.
  ~Process();

  /// Its process id, or 0 when it did not start.
  int id() const;
  bool running() const;
  /// All that it has printed so far.
  std::string out() const;
  std::string err() const;

  /// Queues bytes for its standard input, and never blocks. Throws Error after `close_input`.
  void write(std::string_view bytes);
  /// It sees the end of its input once it has read all that was written.
  void close_input();
  /// Does nothing once it has ended.
  void signal(int number);

  /// Waits for `text` on either stream. The next wait looks only at what follows it there.
  bool wait_for_output(std::string_view text, Limit limit = default_limit,
                       Position position = Position::here());
  /// The rest of the current line of standard output, without its "\n"; empty on failure.
  std::string read_line(Limit limit = default_limit, Position position = Position::here());
  /// Waits until something on this machine listens on that TCP port. Makes no connection.
  bool wait_for_port(int port, Limit limit = default_limit, Position position = Position::here());
  /// Waits until it, or a descendant, listens on any TCP port. Gives the lowest, or 0 on failure.
  int wait_for_port(Limit limit = default_limit, Position position = Position::here());

  /// Closes its input and waits for its end. At the limit it is killed.
  ProgramOutput wait(Limit limit = default_limit, Position position = Position::here());
  /// Sends SIGTERM to it and its descendants, and SIGKILL to what is left of them once it has
  /// ended or `grace` has passed. Neither fails the test.
  ProgramOutput stop(Limit grace = default_grace);

 private:
  std::unique_ptr<detail::BackgroundProgram> program_;
};

/// As `run_program` and `run_on_path`, but they return at once. Standard input stays open after
/// the command's `input`.
[[nodiscard]] Process start_program(const Command& command, Position position = Position::here());
template <detail::ProgramName Name>
[[nodiscard]] Process start_program(const Name& name, std::vector<std::string> args = {},
                                    Position position = Position::here()) {
  return start_program(Command{std::string(name), std::move(args)}, position);
}
[[nodiscard]] Process start_on_path(const Command& command, Position position = Position::here());
template <detail::ProgramName Name>
[[nodiscard]] Process start_on_path(const Name& name, std::vector<std::string> args = {},
                                    Position position = Position::here()) {
  return start_on_path(Command{std::string(name), std::move(args)}, position);
}

/// A loopback port that was free just now, for a server that cannot pick its own. Another process
/// may take it first, so prefer port 0 and `Process::wait_for_port()`.
int free_port();

}  // namespace assay
