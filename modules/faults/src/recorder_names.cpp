// The recorder's side that follows names, by listing the folder again after each call.
#include "recorder.hpp"

#include <filesystem>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/system/files.hpp"
#include "assay/system/folder.hpp"

namespace assay::detail {
namespace {

std::string path_in(const std::string& folder, const std::string& name) {
  return folder == "." ? name : folder + "/" + name;
}

}  // namespace

int Recorder::inode_at(const std::string& path, const os::EntryStatus& status) {
  using Kind = os::EntryStatus::Kind;
  const auto found = known_.find({status.device, status.id});
  if (found != known_.end() && live(found->second).inode.kind == status.kind) return found->second;
  spend(status.kind == Kind::file ? static_cast<std::uint64_t>(status.size) : 0);
  return add_inode(status, status.kind == Kind::file ? os::read_file(path)
                           : status.kind == Kind::link
                               ? std::filesystem::read_symlink(path).string()
                               : std::string());
}

void Recorder::scan_folder(int folder, bool is_new, const char* call,
                           std::vector<NameChange>& changes) {
  using Kind = os::EntryStatus::Kind;
  live(folder).is_named = true;
  std::map<std::string, int> now;
  for (const std::string& name : os::list_folder(folder_ + "/" + live(folder).path)) {
    const std::string path = path_in(live(folder).path, name);
    const auto status = os::status_of(folder_ + "/" + path, os::Links::keep);
    if (!status) continue;
    const auto known_before = std::ssize(live_);
    const int inode = now[name] = inode_at(folder_ + "/" + path, *status);
    if (!std::exchange(live(inode).is_named, true)) live(inode).path = path;
    recording_.inodes[static_cast<std::size_t>(inode)].mode = status->mode;
    if (status->kind == Kind::folder) scan_folder(inode, inode >= known_before, call, changes);
    if (status->kind == Kind::file && status->size != std::ssize(live(inode).inode.bytes)) {
      add({RecordedCall::Kind::resize, inode, static_cast<std::size_t>(status->size)}, call);
    }
  }
  std::map<std::string, int> before = std::exchange(live(folder).inode.names, now);
  if (is_new) {
    recording_.inodes[static_cast<std::size_t>(folder)].names = std::move(now);
    return;
  }
  for (const auto& [name, inode] : before) {
    if (!now.contains(name)) changes.push_back({folder, name, inode, no_inode});
  }
  for (const auto& [name, inode] : now) {
    const int earlier = before.try_emplace(name, no_inode).first->second;
    if (earlier != inode) changes.push_back({folder, name, earlier, inode});
  }
}

std::string Recorder::describe(const std::vector<NameChange>& changes) {
  const auto path_of = [&](const NameChange& change) {
    return path_in(live(change.folder).path, change.name);
  };
  const NameChange& first = changes.front();
  const NameChange& last = changes.back();
  if (changes.size() == 1)
    return (first.after == no_inode ? "removes " : "makes ") + path_of(first);
  return last.after == no_inode ? fmt::format("{} to {}", path_of(last), path_of(first))
                                : fmt::format("{} to {}", path_of(first), path_of(last));
}

void Recorder::scan(const char* call, std::size_t most) {
  for (Live& one : live_) one.is_named = false;
  std::vector<NameChange> changes;
  scan_folder(0, false, call, changes);
  // Only a file can still be used once it is gone, and the system may give its number to another.
  std::erase_if(known_, [&](const auto& entry) {
    const Live& one = live(entry.second);
    return !one.is_named && one.inode.kind != os::EntryStatus::Kind::file;
  });
  if (changes.size() > most) {
    throw error(
        "{} was changed by a call that the hooks cannot follow: another process's, a direct system "
        "call, or one of two that threads made at once",
        path_in(live(changes.front().folder).path, changes.front().name));
  }
  if (changes.empty()) return;
  add({.kind = RecordedCall::Kind::rename, .changes = changes, .effect = describe(changes)}, call);
}

}  // namespace assay::detail
