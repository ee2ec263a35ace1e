#include "assay/system/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <csignal>
#include <cstdio>

#include "../file_calls.hpp"
#include "assay/base/format.hpp"
#include "assay/system/entries.hpp"
#include "assay/system/folder.hpp"
#include "posix.hpp"

#ifdef __APPLE__
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

namespace assay::detail::os {

namespace {

EntryStatus as_entry_status(const struct stat& status) {
  using Kind = EntryStatus::Kind;
  const auto ns = [](const timespec& time) {
    return std::int64_t{time.tv_sec} * 1'000'000'000 + time.tv_nsec;
  };
  const mode_t mode = status.st_mode;
  return {.kind = S_ISREG(mode)    ? Kind::file
                  : S_ISDIR(mode)  ? Kind::folder
                  : S_ISLNK(mode)  ? Kind::link
                  : S_ISFIFO(mode) ? Kind::pipe
                  : S_ISCHR(mode)  ? Kind::device
                                   : Kind::other,
          .mode = mode & 07777U,
          .device = static_cast<std::uint64_t>(status.st_dev),
          .id = status.st_ino,
          .names = status.st_nlink,
          .size = status.st_size,
          .modified_ns = ns(status.st_mtim),
          .changed_ns = ns(status.st_ctim),
          .owner = status.st_uid};
}

Descriptor open_own_folder(const std::string& path) {
  return Descriptor(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
}

}  // namespace

std::optional<EntryStatus> status_of(const std::string& path, Links links) {
  struct stat status {};
  if ((links == Links::follow ? stat(path.c_str(), &status) : lstat(path.c_str(), &status)) != 0)
    return std::nullopt;
  return as_entry_status(status);
}

std::optional<EntryStatus> status_of(int file) {
  struct stat status {};
  return fstat(file, &status) == 0 ? std::optional(as_entry_status(status)) : std::nullopt;
}

unsigned own_user() { return geteuid(); }

Descriptor open_file(const std::string& path, Opening how) {
  constexpr int make = O_WRONLY | O_CREAT;
  const int flags = how == Opening::read           ? O_RDONLY
                    : how == Opening::update       ? O_RDWR
                    : how == Opening::keep_or_make ? make | O_NOFOLLOW
                    : how == Opening::make_anew    ? make | O_NOFOLLOW | O_TRUNC
                    : how == Opening::overwrite    ? make | O_TRUNC
                                                   : make | O_EXCL;
  return Descriptor(
      open(path.c_str(), flags | O_CLOEXEC, how == Opening::make_private ? 0600 : 0666));
}

std::ptrdiff_t read_bytes_at(int file, std::span<char> buffer, std::size_t offset) {
  return pread(file, buffer.data(), buffer.size(), static_cast<off_t>(offset));
}

bool rewind_file(int file) { return lseek(file, 0, SEEK_SET) == 0; }

std::size_t position_in(int file) { return static_cast<std::size_t>(lseek(file, 0, SEEK_CUR)); }

bool cut_file(int file, std::size_t size) { return ftruncate(file, static_cast<off_t>(size)) == 0; }

bool lock_file(int file) {
  return retried([&] { return flock(file, LOCK_EX); }) == 0;
}

void unlock_file(int file) { flock(file, LOCK_UN); }

FileLock::FileLock(const std::string& path) : file_(open_file(path, Opening::read)) {
  if (!file_ || !lock_file(file_.get())) throw_errno("lock", path);
}

FileLock::~FileLock() = default;

bool may_write(const std::string& path) {
  return faccessat(AT_FDCWD, path.c_str(), W_OK, AT_EACCESS) == 0;
}

bool may_run(const std::string& path) { return access(path.c_str(), X_OK) == 0; }

bool may_add_to(const std::string& folder) {
  return access(folder.c_str(), R_OK | W_OK | X_OK) == 0;
}

bool unlink_file(const std::string& path) { return unlink(path.c_str()) == 0; }

bool rename_file(const std::string& from, const std::string& to) {
  return std::rename(from.c_str(), to.c_str()) == 0;
}

bool make_folder(const std::string& path, bool is_private) {
  return mkdir(path.c_str(), is_private ? S_IRWXU : 0777) == 0;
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

bool take_identity(int file, const std::string& path) {
  const Descriptor original = open_file(path, Opening::read);
  struct stat old {};
  struct stat made {};
  if (!original || fstat(original.get(), &old) != 0 || fstat(file, &made) != 0) return false;
  const bool has_owner = made.st_uid == old.st_uid && made.st_gid == old.st_gid;
  return (has_owner || fchown(file, old.st_uid, old.st_gid) == 0) &&
         copy_attributes(original.get(), file) && fchmod(file, old.st_mode & 07777) == 0;
}

std::shared_ptr<void> hold_signals() {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  return {nullptr, [before](void*) { pthread_sigmask(SIG_SETMASK, &before, nullptr); }};
}

Descriptor hold_folder(const std::string& path) {
  Descriptor folder = open_own_folder(path);
  if (folder) flock(folder.get(), LOCK_SH | LOCK_NB);
  return folder;
}

bool is_held(const std::string& folder) {
  const Descriptor opened = open_own_folder(folder);
  return opened && flock(opened.get(), LOCK_EX | LOCK_NB) != 0;
}

bool is_untouched(const std::string& path, int held) {
  const auto named = status_of(path, Links::keep);
  return named && named->id == status_of(held).value_or(EntryStatus()).id &&
         named->owner == own_user() && named->mode == S_IRWXU && names_in(held).empty();
}

std::string with_drive(const std::string& path) { return path; }

std::string usual_temporary_root() { return "/tmp"; }

std::string fingerprint_of_host_and_user() {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  return fmt::format("{} {}", host.data(), own_user());
}

}  // namespace assay::detail::os
