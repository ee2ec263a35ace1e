#include "assay/system/files.hpp"

#include <atomic>
#include <cerrno>
#include <cstring>
#include <filesystem>

#include "assay/base/format.hpp"
#include "assay/system/native_path.hpp"
#include "assay/system/process_tree.hpp"
#include "file_calls.hpp"

namespace assay::detail::os {
namespace {

namespace fs = std::filesystem;

/// A name beside `path` for its next contents. The file is removed unless it took `path`'s place.
class Replacement {
 public:
  explicit Replacement(const std::string& path) : target_(path) {
    static std::atomic<unsigned> count = 0;
    name_ = fmt::format("{}/.assay-{}-{}.tmp", parent_path(path), process_id(), count++);
  }
  ~Replacement() {
    if (!committed_) unlink_file(name_);
  }
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;

  const std::string& name() const { return name_; }
  Descriptor create() const { return open_file(name_, Opening::make_anew); }
  bool commit() { return committed_ = rename_file(name_, target_); }

 private:
  std::string target_;
  std::string name_;
  bool committed_ = false;
};

/// The file that a write to `path` would reach, even one that is not there yet.
std::string final_target(const std::string& path) {
  constexpr int most_links = 40;
  fs::path target = to_path(path);
  std::error_code failed;
  for (int links = 0; links < most_links; ++links) {
    const fs::path next = fs::read_symlink(target, failed);
    if (failed) break;
    target = target.parent_path() / next;
  }
  return to_text(target);
}

bool put_whole(int file, std::string_view bytes) {
  return rewind_file(file) && write_all(file, bytes) && cut_file(file, bytes.size()) &&
         sync_file(file);
}

/// Puts the name of `path` on the disk. Windows, and some file systems, sync no folders.
bool sync_name(const std::string& path) {
  if (is_windows) return true;
  const Descriptor folder = open_file(parent_path(path), Opening::read);
  return folder ? sync_file(folder.get()) || errno == EINVAL : errno == EACCES;
}

/// Changes the bytes of the very file. A full disk or a signal leaves it old or new. For SIGKILL or
/// a power cut, the old bytes are in `<path>.assay-old` until the new ones are on the disk.
void rewrite_in_place(const std::string& path, std::string_view bytes) {
  const Descriptor file = open_file(path, Opening::update);
  if (!file) throw_errno("write", path);
  const std::string old = read_to_end(file.get(), path);
  const std::string spare_path = path + ".assay-old";

  const std::shared_ptr<void> held = hold_signals();
  const Descriptor spare = open_file(spare_path, Opening::make_private);
  if (!spare && errno == EEXIST) {
    throw error(
        "cannot write {}: an earlier write was cut off. Compare it with {}, and delete that", path,
        spare_path);
  }
  if (!spare) throw_errno("write", spare_path);
  const bool is_spared = put_whole(spare.get(), old) && sync_name(spare_path);
  const bool is_written = is_spared && put_whole(file.get(), bytes);
  const int reason = errno;
  if (is_spared && !is_written && !put_whole(file.get(), old)) {
    throw error("cannot write {}, nor restore it: its old bytes are in {}", path, spare_path);
  }
  unlink_file(spare_path);
  errno = reason;
  if (!is_written) throw_errno("write", path);
}

}  // namespace

std::optional<std::string> read_file_if_present(const std::string& path) {
  const Descriptor file = open_file(path, Opening::read);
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
  const std::optional<EntryStatus> old = status_of(target);
  check(old || errno == ENOENT);
  if (old && old->kind != EntryStatus::Kind::file)
    throw error("cannot write {}: not a regular file", path);
  // Root may write anything, but a file with no write bit was made read-only on purpose.
  errno = EACCES;
  check(!old || ((old->mode & 0222) != 0 && may_write(target)));
  if (!old) make_folders(parent_path(target));

  // Where the new file has no name until it is whole, a kill leaves nothing in the user's folder.
  Replacement replacement(target);
  Descriptor file = open_nameless_file(parent_path(target));
  const bool nameless = file || errno != EOPNOTSUPP;
  if (!nameless) file = replacement.create();
  check(static_cast<bool>(file));
  // A new file can take an old one's place only if it can take all that the old one is.
  if (old && (old->names != 1 || !take_identity(file.get(), target)))
    return rewrite_in_place(target, bytes);
  check(write_all(file.get(), bytes) && sync_file(file.get()));
  check(!nameless || give_name(file.get(), replacement.name()));
  if (replacement.commit()) return;
  check(errno == EBUSY);
  // It is mounted, as a file that a container is given, or on Windows another program has it open.
  rewrite_in_place(target, bytes);
}

void publish_file(const std::string& path, std::string_view bytes) {
  Replacement replacement(path);
  Descriptor file = replacement.create();
  if (!file && errno == ENOENT) {
    make_folders(parent_path(path));
    file = replacement.create();
  }
  if (!file || !write_all(file.get(), bytes)) throw_errno("write", path);
  if (replacement.commit()) return;
  if (errno != EBUSY) throw_errno("write", path);
  overwrite_file(path, bytes);
}

void overwrite_file(const std::string& path, std::string_view bytes) {
  make_folders(parent_path(path));
  const Descriptor file = open_file(path, Opening::overwrite);
  if (!file || !write_all(file.get(), bytes)) throw_errno("write", path);
}

bool remove_file(const std::string& path) {
  if (unlink_file(path)) return true;
  if (errno != ENOENT) throw_errno("remove", path);
  return false;
}

void make_folders(const std::string& path) {
  std::error_code failed;
  fs::create_directories(to_path(path), failed);
  if (failed) throw error("cannot make the folder {}: {}", path, failed.message());
}

}  // namespace assay::detail::os
