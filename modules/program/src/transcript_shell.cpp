#include "transcript_shell.hpp"

#include <algorithm>
#include <filesystem>

#include "assay/base/text.hpp"
#include "assay/system/files.hpp"

namespace assay::detail {
namespace {

constexpr const char* shell_path = "/bin/sh";

/// Gives `folder` an entry for each program, and for no other file that is built beside one.
void offer_programs(const std::vector<NamedProgram>& programs,
                    const std::filesystem::path& folder) {
  namespace fs = std::filesystem;
  fs::create_directory(folder);
  for (const NamedProgram& program : programs) {
    const fs::path entry = folder / program.name;
    std::vector<std::string> command = program.command;
    if (command.size() == 1 && command.front().starts_with('/')) {
      fs::create_symlink(command.front(), entry);
      continue;
    }
    // Found now, or a task named after the tool that it runs would find itself.
    command.front() = os::find_on_path(command.front()).value_or(command.front());
    os::publish_file(entry, "#!/bin/sh\nexec " + shell_command(command) + " \"$@\"\n");
    fs::permissions(entry, fs::perms::owner_all);
  }
}

}  // namespace

TranscriptShell::TranscriptShell(const Suite& suite, const std::string& transcript)
    : folder_(os::temporary_root()), launch_{.arguments = {shell_path, "-"}} {
  const std::string programs = folder_.path() + "/bin";
  const std::string temporary = folder_.path() + "/tmp";
  offer_programs(suite.programs, programs);
  std::filesystem::create_directory(temporary);

  os::EnvironmentChanges& variables = launch_.environment;
  variables = {"LANG=C",  "LC_ALL=C",   "LANGUAGE=C",   "TZ=GMT",
               "CDPATH=", "COLUMNS=80", "GREP_OPTIONS="};
  variables.insert(variables.end(), suite.environment.begin(), suite.environment.end());
  variables.insert(variables.end(),
                   {"PATH=" + programs + ':' + os::get_variable("PATH").value_or("/usr/bin:/bin"),
                    "TESTDIR=" + os::parent_path(transcript),
                    "TESTFILE=" + std::filesystem::path(transcript).filename().string(),
                    std::string("TESTSHELL=") + shell_path, "CRAMTMP=" + folder_.path(),
                    "TMPDIR=" + temporary, "TEMP=" + temporary, "TMP=" + temporary});

  changing_paths_ = {temporary, folder_.path(), os::current_folder(), suite.build_dir,
                     suite.package_dir};
  std::erase_if(changing_paths_, [](const std::string& path) { return path.size() < 2; });
  std::ranges::sort(changing_paths_, std::greater(), &std::string::size);
}

}  // namespace assay::detail
