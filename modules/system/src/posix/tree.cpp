// Listing and removing what is in folders.
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "assay/base/format.hpp"
#include "assay/system/folder.hpp"
#include "posix.hpp"

namespace assay::detail::os {
namespace {

constexpr int folder_flags = O_RDONLY | O_DIRECTORY | O_CLOEXEC;

bool is_folder_at(int above, const std::string& name) {
  struct stat status {};
  return fstatat(above, name.c_str(), &status, AT_SYMLINK_NOFOLLOW) == 0 && S_ISDIR(status.st_mode);
}

/// Walks with one descriptor at a time, so that neither depth nor path length can stop it.
class TreeRemoval {
 public:
  TreeRemoval(const std::string& root, RemovalBudget budget) : root_(root), budget_(budget) {}

  void run() {
    enter(AT_FDCWD, root_);
    while (true) {
      if (Level& level = levels_.back(); !level.folders.empty()) {
        enter(folder_.get(), level.folders.back());
        continue;
      }
      levels_.pop_back();
      if (levels_.empty()) break;
      Level& above = levels_.back();
      folder_ = Descriptor(openat(folder_.get(), "..", folder_flags));
      if (status().st_ino != above.inode) refuse("a folder in it was moved");
      check(unlinkat(folder_.get(), above.folders.back().c_str(), AT_REMOVEDIR) == 0);
      above.folders.pop_back();
    }
    check(rmdir(root_.c_str()) == 0);
  }

 private:
  struct Level {
    ino_t inode;
    std::vector<std::string> folders;  ///< Still to be removed; the walk is in the last one.
  };

  void check(bool succeeded) const {
    if (!succeeded) throw_errno("remove", root_);
  }
  [[noreturn]] void refuse(std::string_view reason) const {
    throw error("cannot remove {}: {}", root_, reason);
  }
  struct stat status() const {
    struct stat result {};
    check(folder_ && fstat(folder_.get(), &result) == 0);
    return result;
  }

  void enter(int above, const std::string& name) {
    if (levels_.size() > budget_.depth) {
      refuse(fmt::format("it is more than {} folders deep", budget_.depth));
    }
    const auto open_it = [&] { return openat(above, name.c_str(), folder_flags | O_NOFOLLOW); };
    int opened = open_it();
    if (opened < 0 && errno == EACCES &&
        fchmodat(above, name.c_str(), S_IRWXU, AT_SYMLINK_NOFOLLOW) == 0) {
      opened = open_it();
    }
    folder_ = Descriptor(opened);
    const struct stat found = status();
    if (is_mount_point(opened)) refuse("something is mounted in it");
    if ((found.st_mode & S_IRWXU) != S_IRWXU) fchmod(opened, S_IRWXU);

    Level level{found.st_ino, {}};
    for (std::string& entry : names_in(opened)) {
      if (++entries_ > budget_.entries) {
        refuse(fmt::format("it holds more than {} entries", budget_.entries));
      }
      if (unlinkat(opened, entry.c_str(), 0) == 0 || errno == ENOENT) continue;
      check(errno == EISDIR || (errno == EPERM && is_folder_at(opened, entry)));
      level.folders.push_back(std::move(entry));
    }
    levels_.push_back(std::move(level));
  }

  const std::string& root_;
  RemovalBudget budget_;
  std::size_t entries_ = 0;
  Descriptor folder_;
  std::vector<Level> levels_;
};

}  // namespace

void remove_tree(const std::string& path, RemovalBudget budget) {
  if (rmdir(path.c_str()) == 0 || errno == ENOENT) return;
  if (errno != ENOTDIR) {
    TreeRemoval(path, budget).run();
  } else if (unlink(path.c_str()) != 0) {
    throw_errno("remove", path);
  }
}

std::vector<std::string> list_folder(const std::string& path) {
  const Descriptor folder(open(path.c_str(), folder_flags));
  if (!folder && (errno == ENOENT || errno == ENOTDIR)) return {};
  if (!folder) throw_errno("list", path);
  std::vector<std::string> names = names_in(folder.get());
  std::ranges::sort(names);
  return names;
}

}  // namespace assay::detail::os
