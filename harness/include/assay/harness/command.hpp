// A command of the assay binary, described as data so that only one file includes CLI11. The file
// src/commands/<name>.cpp defines `Subcommand <name>_command()`, and the build lists it.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace assay::detail {

enum class ExitCode { success = 0, failure = 1, wrong_call = 2 };

struct Option {
  /// "-R,--regex", or a bare word for a positional argument.
  std::string names;
  /// What the value is, such as FILE, DIR or N; empty for a flag.
  std::string value_name;
  /// Empty hides a flag, or a list, from --help.
  std::string help;
  /// Must live as long as the Subcommand: keep it in something that `run` holds.
  std::variant<bool*, std::string*, std::vector<std::string>*, std::optional<std::uint64_t>*,
               std::optional<double>*>
      target;
};

struct Subcommand {
  std::string name;
  /// Empty hides it from --help: it is for Assay's own CMake code.
  std::string summary = {};
  std::vector<Option> options = {};
  std::vector<std::string> examples = {};
  /// An Error that leaves it is printed, and the status is `wrong_call`.
  std::function<ExitCode()> run;
};

/// Every command, in the order of their names.
std::vector<Subcommand> all_commands();

}  // namespace assay::detail
