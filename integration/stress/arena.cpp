#include "arena.hpp"

#include <fcntl.h>

#include <algorithm>
#include <csignal>
#include <thread>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/system/files.hpp"
#include "assay/system/process.hpp"
#include "assay/system/process_tree.hpp"
#include "assay/trial/context.hpp"
#include "assay/trial/isolation.hpp"

namespace assay::samples {
namespace {

namespace os = detail::os;
using namespace std::chrono_literals;

/// Where Assay keeps outcomes and the rest of its state, in a build folder.
constexpr const char* state_folder = ".assay";

os::Descriptor create_anew(const std::string& path) {
  os::remove_file(path);  // What outlives one command must not write into the next one's output.
  os::Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
  if (!file) os::throw_errno("create", path);
  return file;
}

os::ExitStatus wait_or_kill(os::Child& child, const std::string& command) {
  const auto end = std::chrono::steady_clock::now() + detail::scaled(120s);
  while (std::chrono::steady_clock::now() < end) {
    if (const auto status = child.poll()) return *status;
    std::this_thread::sleep_for(2ms);
  }
  kill(-child.id(), SIGKILL);
  throw detail::error("{} did not end", command);
}

}  // namespace

Arena::Arena()
    : project_(SampleProject::shared(files_in("integration/stress/sample"))),
      disk_(mount_point_.path(), project_.binary(state_folder)),
      scratch_(temp_dir()),
      truth_{.ledger = scratch_ + "/ledger"} {
  os::make_folders(temporary_);
  os::make_folders(truth_.ledger);
}

void Arena::start_round() {
  truth_.flip_passes = !truth_.flip_passes;
  os::remove_tree(truth_.ledger);
  os::make_folders(truth_.ledger);
}

ToolRun Arena::run(const Arguments& words, const Meddler& meddle) const {
  const Command command = tool_command(
      words, {.env = {"ASSAY_BUILD=0", "TMPDIR=" + temporary_, "STRESS_LEDGER=" + truth_.ledger,
                      truth_.flip_passes ? "STRESS_FLIP=pass" : "STRESS_FLIP=fail"}});
  os::EnvironmentChanges environment = command.unset_env;
  for (const auto& [name, value] : command.env) environment.push_back(name + "=" + value);
  const os::Descriptor out = create_anew(scratch_ + "/out");
  const os::Descriptor err = create_anew(scratch_ + "/err");
  os::Child child = os::spawn({.arguments = words,
                               .environment = environment,
                               .folder = project_.binary(),
                               .output = out.get(),
                               .errors = err.get(),
                               .own_group = true});
  if (meddle) meddle(child.id());
  const std::string text = detail::shell_command(words);
  const os::ExitStatus status = wait_or_kill(child, text);
  return {.command = text,
          .status = status.signal != 0 ? 128 + status.signal : status.code,
          .out = os::read_file(scratch_ + "/out"),
          .err = os::read_file(scratch_ + "/err")};
}

std::vector<std::string> Arena::leftovers() const {
  std::vector<std::string> left;
  for (const os::ProcessInfo& process : os::all_processes()) {
    if (std::ranges::count(os::environment_of(process.id), "STRESS_LEDGER=" + truth_.ledger) > 0) {
      left.push_back(fmt::format("process {}: {}", process.id,
                                 detail::shell_command(os::command_line_of(process.id))));
    }
  }
  for (const std::string& name : os::list_folder(temporary_)) {
    left.push_back(temporary_ + "/" + name);
  }
  for (const std::string& folder : {project_.binary(state_folder), project_.source()}) {
    std::error_code changing;
    for (std::filesystem::recursive_directory_iterator entry(folder, changing), end; entry != end;
         entry.increment(changing)) {
      if (entry->path().filename().string().starts_with('.')) left.push_back(entry->path());
    }
  }
  return left;
}

}  // namespace assay::samples
