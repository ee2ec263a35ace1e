// Files as only Linux has them.
#include <dirent.h>
#include <fcntl.h>
#include <linux/limits.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/xattr.h>

#include <algorithm>
#include <cstring>
#include <ctime>
#include <map>

#include "../file_calls.hpp"
#include "../posix/posix.hpp"
#include "assay/base/text.hpp"
#include "proc.hpp"

namespace assay::detail::os {

namespace {

using Attributes = std::map<std::string, std::string>;

/// Nothing when some cannot be read.
std::optional<Attributes> attributes_of(int file) {
  std::string buffer(XATTR_LIST_MAX, '\0');
  const ssize_t listed = flistxattr(file, buffer.data(), buffer.size());
  if (listed < 0) return errno == ENOTSUP ? std::optional(Attributes()) : std::nullopt;
  const std::string names = buffer.substr(0, static_cast<std::size_t>(listed));
  Attributes found;
  for (const std::string_view listed_name : split(names, '\0')) {
    const std::string name(listed_name);
    if (name.empty()) continue;
    const ssize_t size = fgetxattr(file, name.c_str(), buffer.data(), buffer.size());
    if (size < 0) return std::nullopt;
    found[name] = buffer.substr(0, static_cast<std::size_t>(size));
  }
  return found;
}

}  // namespace

bool copy_attributes(int from, int to) {
  const std::optional<Attributes> wanted = attributes_of(from);
  const std::optional<Attributes> inherited = attributes_of(to);
  if (!wanted || !inherited) return false;
  for (const auto& [name, value] : *inherited) {
    if (!wanted->contains(name) && fremovexattr(to, name.c_str()) != 0) return false;
  }
  return std::ranges::all_of(*wanted, [&](const Attributes::value_type& attribute) {
    const auto& [name, value] = attribute;
    return std::ranges::count(*inherited, attribute) > 0 ||
           fsetxattr(to, name.c_str(), value.data(), value.size(), 0) == 0;
  });
}

bool open_pipe(std::array<int, 2>& ends) { return pipe2(ends.data(), O_CLOEXEC) == 0; }

std::int64_t file_clock_ns() {
  timespec now{};
  clock_gettime(CLOCK_REALTIME_COARSE, &now);
  return std::int64_t{now.tv_sec} * 1'000'000'000 + now.tv_nsec;
}

bool sync_file(int file) { return fdatasync(file) == 0; }

bool move_to_new_name(const std::string& from, const std::string& to) {
  constexpr unsigned no_replacing = 1;
  return syscall(SYS_renameat2, AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), no_replacing) == 0;
}

Descriptor open_nameless_file(const std::string& folder) {
  return Descriptor(open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666));
}

bool give_name(int file, const std::string& path) {
  return linkat(AT_FDCWD, path_of_descriptor(file).c_str(), AT_FDCWD, path.c_str(),
                AT_SYMLINK_FOLLOW) == 0;
}

void for_each_name_in(int folder, FunctionRef<void(std::string_view)> visit) {
  alignas(dirent) std::array<char, 4096> buffer;
  lseek(folder, 0, SEEK_SET);
  while (true) {
    const long size = syscall(SYS_getdents64, folder, buffer.data(), buffer.size());
    if (size <= 0) return;
    for (const char* at = buffer.data(); at < buffer.data() + size;) {
      const std::string_view name = at + offsetof(dirent, d_name);
      if (name != "." && name != "..") visit(name);
      at += reinterpret_cast<const dirent*>(at)->d_reclen;
    }
  }
}

std::vector<std::string> names_in(int folder) {
  std::vector<std::string> names;
  for_each_name_in(folder, [&](std::string_view name) { names.emplace_back(name); });
  return names;
}

bool is_mount_point(int folder) {
  // The start of the kernel's `struct statx`, which not every C library declares.
  struct {
    std::uint64_t mask_and_block_size;
    std::uint64_t attributes;
    std::array<std::uint64_t, 30> rest;
  } status{};
  constexpr std::uint64_t mount_root = 0x2000;
  syscall(SYS_statx, folder, "", AT_EMPTY_PATH, 0, &status);
  return (status.attributes & mount_root) != 0;
}

}  // namespace assay::detail::os
