#include "assay/system/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstring>
#include <filesystem>

#include "assay/base/format.hpp"
#include "file_identity.hpp"
#include "linux/proc.hpp"

namespace assay::detail::os {
namespace {

namespace fs = std::filesystem;

/// A name beside `path` for its next contents. The file is removed unless it took `path`'s place.
class Replacement {
 public:
  explicit Replacement(const std::string& path) : target_(path) {
    static std::atomic<unsigned> count = 0;
    name_ = fmt::format("{}/.assay-{}-{}.tmp", parent_path(path), getpid(), count++);
  }
  ~Replacement() {
    if (!committed_) unlink(name_.c_str());
  }
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;

  const char* name() const { return name_.c_str(); }
  Descriptor create() const {
    return Descriptor(open(name(), O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0666));
  }
  bool commit() { return committed_ = rename(name(), target_.c_str()) == 0; }

 private:
  std::string target_;
  std::string name_;
  bool committed_ = false;
};

/// The file that a write to `path` would reach, even one that is not there yet.
std::string final_target(const std::string& path) {
  constexpr int most_links = 40;
  fs::path target = path;
  std::error_code failed;
  for (int links = 0; links < most_links; ++links) {
    const fs::path next = fs::read_symlink(target, failed);
    if (failed) break;
    target = target.parent_path() / next;
  }
  return target;
}

}  // namespace

std::optional<std::string> read_file_if_present(const std::string& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file && (errno == ENOENT || errno == ENOTDIR)) return std::nullopt;
  if (!file) throw_errno("read", path);
  return read_to_end(file.get(), path);
}

std::string read_file(const std::string& path) {
  auto bytes = read_file_if_present(path);
  if (!bytes) throw error("cannot read {}: {}", path, std::strerror(ENOENT));
  return std::move(*bytes);
}

void write_atomically(const std::string& path, std::string_view bytes) {
  const auto check = [&](bool succeeded) {
    if (!succeeded) throw_errno("write", path);
  };
  const std::string target = final_target(path);
  struct stat old {};
  const bool replacing = stat(target.c_str(), &old) == 0;
  check(replacing || errno == ENOENT);
  if (replacing && !S_ISREG(old.st_mode)) throw error("cannot write {}: not a regular file", path);
  // Root may write anything, but a file with no write bit was made read-only on purpose.
  errno = EACCES;
  check(!replacing || ((old.st_mode & 0222) != 0 && eaccess(target.c_str(), W_OK) == 0));
  if (!replacing) make_folders(parent_path(target));

  // The new file has no name until it is whole, so a kill leaves nothing in the user's folder.
  Replacement replacement(target);
  Descriptor file(open(parent_path(target).c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666));
  const bool nameless = file || errno != EOPNOTSUPP;
  if (!nameless) file = replacement.create();
  check(static_cast<bool>(file));
  if (replacing && !take_identity(file.get(), target, old)) return rewrite_in_place(target, bytes);
  check(write_all(file.get(), bytes) && fdatasync(file.get()) == 0);
  check(!nameless || linkat(AT_FDCWD, path_of_descriptor(file.get()).c_str(), AT_FDCWD,
                            replacement.name(), AT_SYMLINK_FOLLOW) == 0);
  if (replacement.commit()) return;
  check(errno == EBUSY);
  rewrite_in_place(target, bytes);  // It is mounted, as a file that a container is given.
}

void publish_file(const std::string& path, std::string_view bytes) {
  Replacement replacement(path);
  Descriptor file = replacement.create();
  if (!file && errno == ENOENT) {
    make_folders(parent_path(path));
    file = replacement.create();
  }
  if (!file || !write_all(file.get(), bytes) || !replacement.commit()) throw_errno("write", path);
}

void overwrite_file(const std::string& path, std::string_view bytes) {
  make_folders(parent_path(path));
  const Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  if (!file || !write_all(file.get(), bytes)) throw_errno("write", path);
}

bool remove_file(const std::string& path) {
  if (unlink(path.c_str()) == 0) return true;
  if (errno != ENOENT) throw_errno("remove", path);
  return false;
}

void make_folders(const std::string& path) {
  std::error_code failed;
  fs::create_directories(path, failed);
  if (failed) throw error("cannot make the folder {}: {}", path, failed.message());
}

std::optional<FileStamp> stamp_of(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  return FileStamp{status.st_mtim.tv_sec * 1'000'000'000 + status.st_mtim.tv_nsec, status.st_size};
}

std::string current_folder() {
  std::error_code failed;
  std::string path = fs::current_path(failed);
  if (failed) throw error("cannot find the working folder: {}", failed.message());
  return path;
}

void change_folder(const std::string& path) {
  if (chdir(path.c_str()) != 0) throw_errno("enter the folder", path);
}

std::string absolute_path(const std::string& path, const std::string& base) {
  std::string result = (fs::path(base) / path).lexically_normal();
  if (result.size() > 1 && result.back() == '/') result.pop_back();
  return result;
}

std::string real_path(const std::string& path) {
  const std::string whole = path.starts_with('/') ? path : current_folder() + "/" + path;
  std::error_code failed;
  const std::string resolved = fs::weakly_canonical(whole, failed);
  return absolute_path(failed ? whole : resolved, "/");
}

std::string parent_path(const std::string& path) {
  const std::size_t slash = path.rfind('/');
  if (slash == std::string::npos) return ".";
  return path.substr(0, std::max<std::size_t>(slash, 1));
}

FileLock::FileLock(const std::string& path) : file_(open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (!file_ || TEMP_FAILURE_RETRY(flock(file_.get(), LOCK_EX)) != 0) throw_errno("lock", path);
}

}  // namespace assay::detail::os
