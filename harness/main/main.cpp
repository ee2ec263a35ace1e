// The command line. The only file that includes CLI11, which is slow to compile.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdio>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/harness/command.hpp"
#include "assay/harness/project.hpp"
#include "assay/system/platform.hpp"
#include "assay/system/process_tree.hpp"

namespace assay::detail {
namespace {

template <class Number>
void read_number(CLI::App& app, const Option& option, std::optional<Number>& target,
                 std::optional<Number> (*parse)(std::string_view)) {
  const auto read = [&, parse](const CLI::results_t& words) {
    target = parse(words.back());
    if (!target || words.back().starts_with('-')) {
      throw error("{} takes a number that is not negative, not '{}'", option.names, words.back());
    }
    return true;
  };
  app.add_option(option.names, read, option.help)->type_name(option.value_name);
}

void add_option(CLI::App& app, const Option& option) {
  if (const auto* flag = std::get_if<bool*>(&option.target)) {
    CLI::Option* added = app.add_flag_callback(
        option.names, [flag] { **flag = true; }, option.help);
    if (option.help.empty()) added->group("");
  } else if (const auto* text = std::get_if<std::string*>(&option.target)) {
    const auto read = [text](const CLI::results_t& words) {
      **text = words.back();
      return true;
    };
    app.add_option(option.names, read, option.help)->type_name(option.value_name);
  } else if (const auto* list = std::get_if<std::vector<std::string>*>(&option.target)) {
    const auto read = [list](const CLI::results_t& words) {
      **list = words;
      return true;
    };
    CLI::Option* added = app.add_option(option.names, read, option.help);
    added->type_name(option.value_name)->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    if (option.help.empty()) added->group("");
    if (!option.names.starts_with('-')) added->expected(1, -1)->allow_extra_args();
  } else if (const auto* count = std::get_if<std::optional<std::uint64_t>*>(&option.target)) {
    read_number(app, option, **count, parse_unsigned);
  } else {
    read_number(app, option, *std::get<std::optional<double>*>(option.target), parse_real);
  }
}

ExitCode run_command_line(const std::vector<std::string>& words) {
  CLI::App app("Runs the tests of a CMake project, and keeps their snapshots.", "assay");
  app.set_version_flag("--version", "assay " ASSAY_VERSION);
  app.require_subcommand(0, 1);
  app.allow_windows_style_options(false);
  app.footer(
      "Examples:\n  assay run -B build\n  assay run -B build -R Parser --retries 2\n"
      "  assay update -B build\n  assay run --help\n\n"
      "Exit status: 0 all passed, 1 something failed, 2 wrong call or nothing selected.");
  const std::vector<Subcommand> commands = all_commands();
  const auto chosen =
      std::ranges::find(commands, words.size() < 2 ? "" : words[1], &Subcommand::name);
  for (const Subcommand& command : commands) {
    if (chosen != commands.end() && &command != &*chosen) continue;
    CLI::App* sub = app.add_subcommand(command.name, command.summary);
    if (command.summary.empty()) sub->group("");
    sub->footer("Examples:\n" + indent(join(command.examples, "\n"), "  "));
    if (chosen == commands.end()) continue;
    for (const Option& option : command.options) add_option(*sub, option);
  }
  try {
    app.parse(std::vector<std::string>(words.rbegin(), words.rend() - 1));
  } catch (const CLI::ParseError& stop) {
    return app.exit(stop) == 0 ? ExitCode::success : ExitCode::wrong_call;
  }
  if (chosen != commands.end()) return chosen->run();
  std::fputs(app.help().c_str(), stderr);
  return ExitCode::wrong_call;
}

}  // namespace
}  // namespace assay::detail

int main(int argc, char** argv) {
  using namespace assay::detail;
  try {
    // On Windows `argv` is not UTF-8.
    const std::vector<std::string> words =
        os::is_windows ? os::own_command_line() : std::vector<std::string>(argv, argv + argc);
    return static_cast<int>(run_command_line(words));
  } catch (const std::exception& failed) {
    std::fprintf(stderr, "assay: %s\n", failed.what());
    const bool was_right_call = dynamic_cast<const BuildFailed*>(&failed) != nullptr;
    return static_cast<int>(was_right_call ? ExitCode::failure : ExitCode::wrong_call);
  }
}
