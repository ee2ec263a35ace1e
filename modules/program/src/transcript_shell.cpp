#include "transcript_shell.hpp"

#include <algorithm>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/snapshot/naming.hpp"
#include "assay/supervisor/sanitizer_reports.hpp"
#include "assay/system/entries.hpp"
#include "assay/system/files.hpp"
#include "assay/system/folder.hpp"

namespace assay::detail {
namespace {

constexpr const char* shell_path = "/bin/sh";
/// Standard input, spelled as no command would. The shell reads it by a descriptor of its own.
constexpr const char* script_path = "/dev/./fd/./0";

std::vector<std::string> command_of(const NamedProgram& program, const Suite& suite) {
  std::vector<std::string> command = program.whole_command();
  // Wine would start a server in the test's TMPDIR.
  if (suite.is_for_other_system() && !program.emulator.empty())
    command.insert(command.begin(), {"env", "-u", "TMPDIR"});
  return command;
}

/// Gives `folder` an entry for each program, and for no other file that is built beside one.
void offer_programs(const Suite& suite, const std::string& folder) {
  os::make_folders(folder);
  for (const NamedProgram& program : suite.programs) {
    const std::vector<std::string> command = command_of(program, suite);
    const std::string entry = fmt::format("{}/{}", folder, program.name);
    if (command.size() == 1 && command.front().starts_with('/')) {
      os::make_symlink(command.front(), entry);
      continue;
    }
    // As under run_program, its PATH lacks this folder. A task named after the tool that it runs
    // would otherwise find itself.
    os::publish_file(entry, "#!/bin/sh\nPATH=${PATH#\"${0%/*}\":}\nexec " + shell_command(command) +
                                " \"$@\"\n");
    os::make_executable(entry);
  }
}

/// A folder in the build that is named after what it holds, so it is made once and never changed.
/// Making and removing one for each test would cost more than many a transcript takes to run.
std::string folder_of_programs(const Suite& suite) {
  std::vector<Record> entries;
  for (const NamedProgram& program : suite.programs) {
    entries.push_back({program.name, shell_command(command_of(program, suite))});
  }
  const std::string parent = suite.state_dir + "/programs";
  std::string folder = parent + '/' + hash_text(write_records(entries));
  if (os::exists(folder)) return folder;

  os::make_folders(parent);
  const os::TemporaryFolder draft(parent);
  offer_programs(suite, draft.path() + "/all");
  try {
    os::rename_entry(draft.path() + "/all", folder);
  } catch (const Error&) {
    // Another test may have been quicker.
    if (!os::exists(folder)) throw;
  }
  return folder;
}

}  // namespace

TranscriptShell::TranscriptShell(const Suite& suite, const std::string& transcript)
    : launch_{.arguments = {shell_path, "-c", fmt::format(". {}", script_path)}} {
  const std::string programs = folder_of_programs(suite);
  const std::string temporary = os::temporary_root();
  const std::string name = os::file_name(transcript);
  const std::string here = os::current_folder();
  const bool is_enclosed = suite.working_directory.empty() && os::file_name(here) == name;
  const std::string root = is_enclosed ? os::parent_path(here) : temporary;

  os::EnvironmentChanges& variables = launch_.environment;
  variables = {"LANG=C",  "LC_ALL=C",   "LANGUAGE=C",   "TZ=GMT",
               "CDPATH=", "COLUMNS=80", "GREP_OPTIONS="};
  variables.insert(variables.end(), suite.environment.begin(), suite.environment.end());
  variables = keeping_sanitizer_log(std::move(variables));
  variables.insert(variables.end(),
                   {"PATH=" + programs + ':' + os::get_variable("PATH").value_or("/usr/bin:/bin"),
                    "TESTDIR=" + os::parent_path(transcript), "TESTFILE=" + name,
                    std::string("TESTSHELL=") + shell_path, "CRAMTMP=" + root,
                    "TMPDIR=" + temporary, "TEMP=" + temporary, "TMP=" + temporary});

  changing_paths_ = {temporary, is_enclosed ? root : here, suite.build_dir, suite.package_dir};
  std::erase_if(changing_paths_, [](const std::string& path) { return path.size() < 2; });
  std::ranges::sort(changing_paths_, std::greater(), &std::string::size);
}

std::string TranscriptShell::input_for(const std::string& script) {
  // On the first line, since the shell's messages have line numbers.
  return "exec < /dev/null; " + script;
}

std::string TranscriptShell::as_under_cram(std::string_view output) {
  const std::string from_dash = replace_all(output, fmt::format(": {}: ", script_path), ": ");
  return replace_all(from_dash, script_path, shell_path);
}

}  // namespace assay::detail
