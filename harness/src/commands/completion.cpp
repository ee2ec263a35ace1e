// assay completion: a script that completes this program's commands and options in a shell.
#include <memory>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/harness/command.hpp"
#include "assay/system/descriptor.hpp"

namespace assay::detail {
namespace {

std::vector<Subcommand> visible_commands() {
  std::vector<Subcommand> commands = all_commands();
  std::erase_if(commands, [](const Subcommand& command) { return command.summary.empty(); });
  for (Subcommand& command : commands) {
    std::erase_if(command.options, [](const Option& option) {
      return option.help.empty() || !option.names.starts_with('-');
    });
  }
  return commands;
}

std::string bash_completion() {
  std::string names;
  std::string cases;
  for (const Subcommand& command : visible_commands()) {
    names += command.name + " ";
    std::string options = "--help";
    for (const Option& option : command.options)
      options.append(" ").append(replace_all(option.names, ",", " "));
    cases += fmt::format("    {}) words='{}' ;;\n", command.name, options);
  }
  // What is not an option is left to the shell, which offers files.
  return fmt::format(R"(_assay() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} words=
  case ${{COMP_WORDS[1]}} in
{}  esac
  [[ $current == -* ]] || words=
  ((COMP_CWORD > 1)) || words='{}--help --version'
  COMPREPLY=($(compgen -W "$words" -- "$current"))
}}
complete -o default -F _assay assay
)",
                     cases, names);
}

std::string fish_completion() {
  std::string script;
  for (const Subcommand& command : visible_commands()) {
    script += fmt::format("complete -c assay -n __fish_use_subcommand -f -a {} -d {}\n",
                          command.name, shell_quote(command.summary));
    for (const Option& option : command.options) {
      script += fmt::format("complete -c assay -n '__fish_seen_subcommand_from {}'", command.name);
      for (const std::string_view name : split(option.names, ',')) {
        script += name.starts_with("--") ? fmt::format(" -l {}", name.substr(2))
                                         : fmt::format(" -s {}", name.substr(1));
      }
      script += fmt::format("{} -d {}\n", option.value_name.empty() ? "" : " -r",
                            shell_quote(option.help));
    }
  }
  return script;
}

std::string completion_script(const std::string& shell) {
  if (shell == "bash") return bash_completion();
  if (shell == "zsh") return "autoload -U +X bashcompinit && bashcompinit\n" + bash_completion();
  if (shell == "fish") return fish_completion();
  throw error("there is completion for bash, zsh and fish, not for '{}'", shell);
}

}  // namespace

Subcommand completion_command() {
  const auto shell = std::make_shared<std::string>("bash");
  return {.name = "completion",
          .summary = "Print a script that completes assay's commands in a shell",
          .options = {{"shell", "SHELL", "bash (the default), zsh or fish", shell.get()}},
          .examples = {"source <(assay completion bash)", "assay completion fish | source"},
          .run = [shell] {
            os::write_all(os::standard_output, completion_script(*shell));
            return ExitCode::success;
          }};
}

}  // namespace assay::detail
