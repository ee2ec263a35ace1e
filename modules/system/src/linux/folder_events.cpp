#include "assay/system/folder_events.hpp"

#include <sys/inotify.h>

#include <array>
#include <cstring>

namespace assay::detail::os {

FolderEvents::FolderEvents() : events_(inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) {}

bool FolderEvents::add(const std::string& folder) {
  constexpr std::uint32_t changes =
      IN_CREATE | IN_DELETE | IN_MODIFY | IN_ATTRIB | IN_MOVE | IN_DELETE_SELF | IN_MOVE_SELF;
  const int watch = inotify_add_watch(events_.get(), folder.c_str(), changes | IN_ONLYDIR);
  if (watch >= 0) folders_[watch].insert(folder);
  return watch >= 0;
}

std::set<std::string> FolderEvents::take() {
  std::set<int> watches;
  std::array<char, 16384> buffer{};
  while (const auto size = events_ ? read_arrived(events_.get(), buffer) : std::nullopt) {
    for (std::size_t at = 0; at < *size;) {
      int watch = 0;
      std::uint32_t length = 0;
      std::memcpy(&watch, &buffer[at + offsetof(inotify_event, wd)], sizeof watch);
      std::memcpy(&length, &buffer[at + offsetof(inotify_event, len)], sizeof length);
      watches.insert(watch);
      at += sizeof(inotify_event) + length;
    }
  }
  const bool has_lost_some = watches.contains(-1);
  std::set<std::string> changed;
  for (const auto& [watch, names] : folders_) {
    if (has_lost_some || watches.contains(watch)) changed.insert(names.begin(), names.end());
  }
  return changed;
}

}  // namespace assay::detail::os
