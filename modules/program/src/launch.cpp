#include "launch.hpp"

#include <algorithm>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/supervisor/sanitizer_reports.hpp"
#include "assay/supervisor/suite.hpp"
#include "assay/system/entries.hpp"
#include "assay/system/files.hpp"
#include "assay/system/native_path.hpp"
#include "assay/trial/reporting.hpp"
#include "output_text.hpp"

namespace assay::detail {
namespace {

const NamedProgram& package_program(const std::string& name) {
  const Suite& suite = require_suite("starting a program by its name in CMake");
  const auto found = std::ranges::find(suite.programs, name, &NamedProgram::name);
  if (found != suite.programs.end()) return *found;

  std::vector<std::string> known;
  for (const NamedProgram& program : suite.programs) known.push_back(program.name);
  std::ranges::sort(known);
  throw error(
      "no executable or task is named \"{}\"; {} knows {}\n"
      "Add it to EXECUTABLES, declare it with assay_add_task, or use assay::run_on_path.",
      name, suite.target, known.empty() ? "none" : join(known, ", "));
}

std::string program_on_path(const Command& command) {
  const auto path = command.env.find("PATH");
  if (path == command.env.end() || os::file_name(command.program) != command.program) {
    return command.program;
  }
  const auto found = os::find_on_path(command.program, path->second);
  if (!found) {
    throw error("cannot start {}: it is not on the command's PATH, {}", command.program,
                path->second);
  }
  return os::absolute_path(*found, os::current_folder());
}

void refuse_nul(const Command& command, std::string_view text, std::string_view what) {
  if (text.find('\0') == std::string_view::npos) return;
  throw error("cannot start {}: {} holds a NUL byte, which the system cannot pass on",
              escape_bytes(command.program), what);
}

const std::string& variable_name(const Command& command, const std::string& name) {
  if (name.empty() || name.find('=') != std::string::npos) {
    throw error("cannot start {}: \"{}\" is not the name of an environment variable",
                command.program, name);
  }
  return name;
}

}  // namespace

os::Spawn plan_launch(const Command& command, Lookup lookup) {
  os::Spawn how{.arguments = lookup == Lookup::package
                                 ? package_program(command.program).whole_command()
                                 : std::vector{program_on_path(command)}};
  how.arguments.insert(how.arguments.end(), command.args.begin(), command.args.end());
  for (const std::string& name : command.unset_env) {
    how.environment.push_back(variable_name(command, name));
  }
  for (const auto& [name, value] : command.env) {
    how.environment.push_back(variable_name(command, name) + '=' + value);
  }
  how.environment = keeping_sanitizer_log(std::move(how.environment));
  how.folder = os::to_text(command.cwd);

  for (const std::string& word : how.arguments) refuse_nul(command, word, "an argument");
  for (const std::string& entry : how.environment) refuse_nul(command, entry, "its environment");
  refuse_nul(command, how.folder, "its folder");
  if (command.timeout.count() < 0 || command.memory_limit < 0) {
    throw error("cannot start {}: a limit is negative; zero means none", command.program);
  }
  return how;
}

std::string title_of(const Command& command) {
  constexpr std::size_t longest = 200;
  std::string title = shell_quote(command.program);
  for (const std::string& word : command.args) {
    if (title.size() > longest) break;
    title += ' ' + shell_quote(utf8_prefix(word, longest));
  }
  if (title.size() > longest) title = std::string(utf8_prefix(title, longest)) + "...";
  return is_plain_text(title) ? title : escape_bytes(title);
}

}  // namespace assay::detail

std::filesystem::path assay::program_path(const std::string& name) {
  return detail::os::to_path(detail::package_program(name).command.front());
}
