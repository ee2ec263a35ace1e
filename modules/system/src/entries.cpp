#include "assay/system/entries.hpp"

#include <sys/stat.h>
#include <unistd.h>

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

std::string file_name(std::string_view path) {
  return std::string(path.substr(path.rfind('/') + 1));
}

void make_executable(const std::string& path) {
  if (chmod(path.c_str(), 0755) != 0) throw_errno("set the mode of", path);
}

void make_symlink(const std::string& target, const std::string& path) {
  if (symlink(target.c_str(), path.c_str()) != 0) throw_errno("make the symlink", path);
}

void rename_entry(const std::string& from, const std::string& to) {
  if (std::rename(from.c_str(), to.c_str()) != 0) throw_errno("make", to);
}

}  // namespace assay::detail::os
