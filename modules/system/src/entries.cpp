#include "assay/system/entries.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "assay/system/descriptor.hpp"

namespace assay::detail::os {

bool is_folder(const std::string& path) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode);
}

bool is_regular_file(const std::string& path) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode);
}

bool is_symlink(const std::string& path) {
  struct stat status {};
  return lstat(path.c_str(), &status) == 0 && S_ISLNK(status.st_mode);
}

bool is_open_as(const std::string& path, int descriptor) {
  struct stat named {};
  struct stat opened {};
  return stat(path.c_str(), &named) == 0 && fstat(descriptor, &opened) == 0 &&
         !S_ISCHR(named.st_mode) && named.st_dev == opened.st_dev && named.st_ino == opened.st_ino;
}

std::optional<std::int64_t> status_changed_ns(const std::string& path) {
  struct stat status {};
  const auto changed = [&] {
    return status.st_ctim.tv_sec * 1'000'000'000 + status.st_ctim.tv_nsec;
  };
  if (lstat(path.c_str(), &status) != 0) return std::nullopt;
  const std::int64_t own = changed();
  if (S_ISLNK(status.st_mode) && stat(path.c_str(), &status) != 0) return std::nullopt;
  return std::max<std::int64_t>(own, changed());
}

std::string file_name(std::string_view path) {
  return std::string(path.substr(path.rfind('/') + 1));
}

bool make_writable_folder(const std::string& path) {
  const auto is_writable = [&] { return access(path.c_str(), R_OK | W_OK | X_OK) == 0; };
  return is_writable() || mkdir(path.c_str(), 0777) == 0 || is_writable();
}

void make_executable(const std::string& path) {
  if (chmod(path.c_str(), 0755) != 0) throw_errno("set the mode of", path);
}

void make_symlink(const std::string& target, const std::string& path) {
  if (symlink(target.c_str(), path.c_str()) != 0) throw_errno("make the symlink", path);
}

void make_hard_link(const std::string& file, const std::string& path) {
  if (linkat(AT_FDCWD, file.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) != 0)
    throw_errno("make the link", path);
}

void rename_entry(const std::string& from, const std::string& to) {
  if (std::rename(from.c_str(), to.c_str()) != 0) throw_errno("make", to);
}

}  // namespace assay::detail::os
