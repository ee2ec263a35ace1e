#include "small_disk.hpp"

#include <fcntl.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "assay/base/format.hpp"
#include "assay/system/files.hpp"
#include "assay/system/folder.hpp"

namespace assay::samples {
namespace {

namespace os = detail::os;

void set_in_proc(const std::string& name, const std::string& text) {
  const os::Descriptor file(open(("/proc/self/" + name).c_str(), O_WRONLY | O_CLOEXEC));
  if (!file || !os::write_all(file.get(), text)) os::throw_errno("write", "/proc/self/" + name);
}

void enter_own_namespace() {
  const std::string user = fmt::format("{0} {0} 1", geteuid());
  const std::string group = fmt::format("{0} {0} 1", getegid());
  if (unshare(CLONE_NEWUSER | CLONE_NEWNS) != 0) os::throw_errno("make", "a mount namespace");
  set_in_proc("setgroups", "deny");
  set_in_proc("uid_map", user);
  set_in_proc("gid_map", group);
}

struct statvfs room_in(const std::string& folder) {
  struct statvfs room {};
  if (statvfs(folder.c_str(), &room) != 0) os::throw_errno("measure", folder);
  return room;
}

}  // namespace

SmallDisk::SmallDisk(std::string folder, std::string also)
    : folder_(std::move(folder)), also_(std::move(also)) {
  try {
    enter_own_namespace();
    if (mount("small", folder_.c_str(), "tmpfs", 0, "size=16m,nr_inodes=1000") != 0) {
      os::throw_errno("mount", folder_);
    }
  } catch (const Error& error) {
    problem_ = error.what();
    return;
  }
  const std::string copy = folder_ + "/moved";
  os::copy_tree(also_, copy);
  if (mount(copy.c_str(), also_.c_str(), nullptr, MS_BIND, nullptr) != 0) {
    os::throw_errno("mount", also_);
  }
}

SmallDisk::~SmallDisk() {
  if (!problem_.empty()) return;
  umount2(also_.c_str(), MNT_DETACH);
  umount2(folder_.c_str(), MNT_DETACH);
}

void SmallDisk::leave_pages(std::size_t count) const {
  const struct statvfs room = room_in(folder_);
  const std::size_t pages = room.f_bavail - std::min<std::size_t>(count, room.f_bavail);
  os::publish_file(filler() + "/bytes", std::string(pages * room.f_frsize, 'x'));
}

void SmallDisk::leave_entries(std::size_t count) const {
  for (int i = 0; room_in(folder_).f_favail > count; ++i) {
    os::make_folders(i == 0 ? filler() : fmt::format("{}/{}", filler(), i));
  }
}

void SmallDisk::make_room() const {
  if (os::exists(filler())) os::remove_tree(filler());
}

}  // namespace assay::samples
