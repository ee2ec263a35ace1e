#include "source_tree.hpp"

#include <algorithm>

#include "../scale/inputs.hpp"
#include "assay/base/error.hpp"
#include "assay/system/entries.hpp"
#include "assay/system/files.hpp"
#include "assay/system/folder.hpp"

namespace assay::detail {
namespace {

std::vector<std::string> names_if_readable(const std::string& folder) try {
  return os::list_folder(folder);
} catch (const Error&) {
  return {};
}

}  // namespace

void SourceTree::add(const std::string& given) {
  const std::string path = os::real_path(given);
  if (os::is_folder(path)) {
    std::vector<TreeChange> found;
    if (!std::exchange(folders_[path].is_whole, true)) look_into(path, found);
    return;
  }
  const auto [place, is_new] = folders_.try_emplace(os::parent_path(path));
  Folder& folder = place->second;
  if (is_new) folder.has_events = events_.add(place->first);
  if (!folder.named.insert(path).second) return;
  if (std::string now = os::fingerprint_of(path); !now.empty())
    folder.fingerprints.try_emplace(path, std::move(now));
}

void SourceTree::forget(const std::string& path, std::vector<TreeChange>& changes) {
  const auto gone = folders_.extract(path);
  if (!gone) return;
  for (const auto& [file, fingerprint] : gone.mapped().fingerprints) changes.push_back({file});
  for (const std::string& below : gone.mapped().folders) forget(below, changes);
}

void SourceTree::look_into(const std::string& path, std::vector<TreeChange>& changes) {
  Folder& folder = folders_[path];
  // First, so that nothing falls between the look and the events. It may be another folder by now.
  folder.has_events = events_.add(path);
  std::set<std::string> files = folder.named;
  std::set<std::string> folders;
  std::vector<std::string> linked;
  for (const std::string& name :
       folder.is_whole ? names_if_readable(path) : std::vector<std::string>()) {
    std::string entry = os::absolute_path(name, path);
    if (!is_wanted_(entry)) continue;
    const bool is_link = os::is_symlink(entry);
    if (is_link) linked.push_back(os::real_path(entry));
    (os::is_folder(entry) && !is_link ? folders : files).insert(std::move(entry));
  }

  std::map<std::string, std::string> before = std::exchange(folder.fingerprints, {});
  for (const std::string& file : files) {
    std::string now = os::fingerprint_of(file);
    if (now.empty()) continue;
    const auto old = before.extract(file);
    if (!old || old.mapped() != now) changes.push_back({file, !old});
    folder.fingerprints[file] = std::move(now);
  }
  for (const auto& [file, fingerprint] : before) changes.push_back({file});

  for (const std::string& below : std::exchange(folder.folders, folders)) {
    if (!folders.contains(below)) forget(below, changes);
  }
  for (const std::string& below : folders) {
    if (!std::exchange(folders_[below].is_whole, true)) look_into(below, changes);
  }
  for (const std::string& target : linked) {
    if (!is_within(path, target) && !os::is_root(target) && is_wanted_(target)) add(target);
  }
}

std::vector<TreeChange> SourceTree::take_changes() {
  std::set<std::string> due = events_.take();
  const auto start = Clock::now();
  const bool polls = start >= next_poll_;
  for (const auto& [path, folder] : folders_) {
    if (polls && !folder.has_events) due.insert(path);
  }
  std::vector<TreeChange> changes;
  for (const std::string& path : due) {
    if (folders_.contains(path)) look_into(path, changes);
  }
  // Polling takes at most a tenth of the time.
  if (polls) next_poll_ = start + 10 * (Clock::now() - start);
  return changes;
}

}  // namespace assay::detail
