// Running a program to its end. No shell is involved, so what goes in and what comes out are
// unchanged. What goes wrong (an unknown name, a program that does not start, a limit) fails the
// running test at the caller's line and still returns, with a status that is not 0.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <iosfwd>
#include <map>
#include <string>
#include <type_traits>
#include <vector>

#include "assay/trial/position.hpp"

namespace assay {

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

}  // namespace assay
