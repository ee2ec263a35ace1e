// Whole files, and the few facts about paths that Assay needs.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "assay/system/descriptor.hpp"
#include "assay/system/platform.hpp"

namespace assay::detail::os {

std::string read_file(const std::string& path);
/// Nothing when there is no such file; any other failure throws.
std::optional<std::string> read_file_if_present(const std::string& path);

/// For files that users own. Whatever happens, a kill or a full disk too, the old bytes or the new
/// ones are whole. Keeps its owner, mode, attributes and hard links, writes through a symlink,
/// makes missing folders, and refuses a file that the caller may not write.
void write_atomically(const std::string& path, std::string_view bytes);

/// For files in the build folder: readers see old or new, but nothing is synced to the disk.
void publish_file(const std::string& path, std::string_view bytes);

/// As a shell's `>`, for a path that the user named and that may be a device or a pipe.
void overwrite_file(const std::string& path, std::string_view bytes);

/// False when there was no such file.
bool remove_file(const std::string& path);
void make_folders(const std::string& path);

struct FileStamp {
  std::int64_t modified_ns = 0;
  std::int64_t size = 0;
  bool operator==(const FileStamp&) const = default;
};
/// Follows symlinks. Nothing when there is no such file.
std::optional<FileStamp> stamp_of(const std::string& path);
inline bool exists(const std::string& path) { return stamp_of(path).has_value(); }

/// Differs once the file has been written, replaced or given a mode, whatever its times were set
/// to. Of a folder it tells only that it is one. Covers a symlink and what that leads to.
std::string fingerprint_of(const std::string& path);
std::string fingerprint_of_host_and_user();
/// Waits until a further change of the file would show in its fingerprint, which goes by a coarse
/// clock. False where that would take long.
bool await_clock_tick(const std::string& path);

/// A system call that a watched process is about to make.
struct FileUse {
  enum class Kind {
    looks,       ///< At what the path is, or whether it is there.
    reads,       ///< A file, or the names in a folder.
    makes,       ///< The path, with nothing of what was there.
    starts,      ///< A program.
    is_denied,   ///< The privileges that the program at the path would gain if it were not watched.
    connects,    ///< To the socket at the path.
    opens_ring,  ///< The program at the path may from now on use files with no such call.
    unknown,     ///< It may learn something that no file holds, as from a network.
  };
  Kind kind;
  std::string path = {};  ///< Absolute, but with any "." and "..".
};
/// From now on the programs that this thread starts, and their descendants, wait at each use of a
/// file until another thread has called `observe`. They may be unable to gain privileges, and this
/// process must end by `exit_now`. False where the system does not allow it.
bool watch_file_uses(std::function<void(const FileUse&)> observe);

/// On Windows a path that starts with a slash counts too, and is on this executable's drive.
bool is_absolute(std::string_view path);
/// Whether it is absolute and has no parent.
bool is_root(std::string_view path);

std::string current_folder();
void change_folder(const std::string& path);
/// `path` taken from `base` unless it is absolute, without "." and "..", and with "/" as the only
/// separator. Reads no disk.
std::string absolute_path(const std::string& path, const std::string& base = {});
/// With symlinks resolved as far as the path exists.
std::string real_path(const std::string& path);
std::string parent_path(const std::string& path);

/// Waits for, and holds until destroyed, an exclusive lock on an existing file or folder.
class FileLock {
 public:
  explicit FileLock(const std::string& path);
  ~FileLock();
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;

 private:
  Descriptor file_;
};

}  // namespace assay::detail::os
