#include "assay/supervisor/sandbox.hpp"

#include <algorithm>
#include <csignal>
#include <set>

#include "assay/base/error.hpp"
#include "assay/system/entries.hpp"
#include "assay/system/files.hpp"
#include "assay/system/memory_file.hpp"
#include "assay/system/process.hpp"
#include "assay/system/process_tree.hpp"
#include "profiles.hpp"

namespace assay::detail {
namespace {

void end_processes_of(const std::vector<os::AbandonedFolder>& folders) {
  const std::vector<os::ProcessInfo> all = os::all_processes();
  // This run may itself have been started from inside such a folder.
  std::set<int> spared;
  for (int id = os::process_id(); spared.insert(id).second;) {
    const auto process = std::ranges::find(all, id, &os::ProcessInfo::id);
    if (process != all.end()) id = process->parent;
  }
  for (const os::ProcessInfo& process : all) {
    if (spared.contains(process.id) || process.zombie) continue;
    const std::vector<std::string> environment = os::environment_of(process.id);
    const auto started_by = [&](const os::AbandonedFolder& folder) {
      return std::ranges::count(environment, temporary_variables(folder.path).back()) > 0 ||
             os::MemoryFile::is_mapped_by(process.id, folder.owner);
    };
    if (std::ranges::any_of(folders, started_by)) os::send_signal(process.id, os::kill_signal);
  }
}

}  // namespace

WorkingFolder::WorkingFolder() : folder_(sandbox_root()) {}

WorkingFolder::~WorkingFolder() { keep_profiles(); }

void WorkingFolder::keep_profiles() {
  if (profile_folder_.empty()) return;
  for (os::CopiedTree& tree : data_) tree.to.replace(0, folder_.path().size(), path_);
  rescue_profiles(path_, std::exchange(data_, {}), std::exchange(profile_folder_, {}));
}

void WorkingFolder::enclose(const std::string& name, const std::string& temporary) {
  if (!enclosure_) enclosure_.emplace(sandbox_root());
  path_ = enclosure_->path() + '/' + name;
  os::rename_entry(folder_.path(), path_);
  if (name != "tmp" && !os::is_windows) os::make_symlink(temporary, enclosure_->path() + "/tmp");
}

void WorkingFolder::take_out() {
  try {
    os::rename_entry(std::exchange(path_, folder_.path()), folder_.path());
    os::remove_file(enclosure_->path() + "/tmp");
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the resets mend what a test has moved
  }
  enclosure_->reset();
}

void WorkingFolder::fill(const Suite& suite) {
  keep_profiles();
  if (path_ != folder_.path()) take_out();
  folder_.reset();
  std::vector<os::CopiedTree> data;
  for (const std::string& source : suite.data) {
    // What lies below the declaring folder keeps its relative path, and anything else its name.
    const std::string base =
        source.starts_with(suite.source_dir + "/") ? suite.source_dir : os::parent_path(source);
    const std::string copy =
        source == suite.source_dir ? path() : path() + source.substr(base.size());
    os::make_folders(os::parent_path(copy));
    data.push_back({source, copy});
  }
  os::copy_trees(data);
  data_ = std::move(data);
  profile_folder_ = suite.binary_dir;
}

std::string sandbox_root() {
  // A socket's path has 107 bytes; a sandbox and a temp_dir() in it take 26 each.
  constexpr std::size_t longest = 36;
  const std::string root = os::temporary_root();
  return root.size() <= longest || os::is_windows ? root : os::usual_temporary_root();
}

std::vector<std::string> temporary_variables(const std::string& folder) {
  if (os::is_windows)
    return {"TMP=" + folder, "TEMP=" + folder, "TMPDIR=" + folder, "TEST_TMPDIR=" + folder};
  return {"TMPDIR=" + folder, "TEST_TMPDIR=" + folder};
}

void sweep_abandoned() {
  for (const std::string& root :
       std::set<std::string>{os::temporary_root(), os::usual_temporary_root()}) {
    const std::vector<os::AbandonedFolder> folders = os::abandoned_folders(root);
    if (!folders.empty()) end_processes_of(folders);
    for (const os::AbandonedFolder& folder : folders) {
      try {
        os::remove_tree(folder.path);
      } catch (const Error&) {  // NOLINT(bugprone-empty-catch): another run may be sweeping it
      }
    }
  }
}

}  // namespace assay::detail
