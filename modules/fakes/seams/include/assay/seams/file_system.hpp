// Files behind one small interface, so that code which takes a FileSystem& is tested on a MemoryFs.
// This header is for production code: link Assay::seams, which has no GoogleTest in it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace assay {

struct FileStatus {
  bool is_folder = false;
  std::uint64_t size = 0;  ///< In bytes; 0 for a folder.
};

/// A failure throws std::filesystem::filesystem_error, whose `code()` is the POSIX error.
class FileSystem {
 public:
  using Path = std::filesystem::path;

  virtual ~FileSystem() = default;

  virtual std::string read(const Path& file) = 0;
  /// These two create the file if need be, but not its folder. Neither is atomic.
  virtual void write(const Path& file, std::string_view bytes) = 0;
  virtual void append(const Path& file, std::string_view bytes) = 0;
  /// Its parent must exist, and it must not.
  virtual void make_folder(const Path& folder) = 0;
  /// Removes a file or an empty folder.
  virtual void remove(const Path& path) = 0;
  /// Replaces a file, or an empty folder, that is at `to`.
  virtual void rename(const Path& from, const Path& to) = 0;
  /// The names in a folder, sorted.
  virtual std::vector<std::string> list(const Path& folder) = 0;
  /// Nothing when there is no such file or folder.
  virtual std::optional<FileStatus> status(const Path& path) = 0;

  bool exists(const Path& path) { return status(path).has_value(); }
  /// Makes the folder and its parents, where they are missing.
  void make_folders(const Path& folder);
};

/// The disk. Safe to call from several threads.
class RealFs : public FileSystem {
 public:
  std::string read(const Path& file) override;
  void write(const Path& file, std::string_view bytes) override;
  void append(const Path& file, std::string_view bytes) override;
  void make_folder(const Path& folder) override;
  void remove(const Path& path) override;
  void rename(const Path& from, const Path& to) override;
  std::vector<std::string> list(const Path& folder) override;
  std::optional<FileStatus> status(const Path& path) override;
};

namespace detail {
/// Throws as a FileSystem does.
[[noreturn]] void throw_file_error(const char* action, const std::filesystem::path& path,
                                   int error);
/// Throws EINVAL for a path with a NUL in it, where the system would use only what is before it.
void refuse_nul(const char* action, const std::filesystem::path& path);
}  // namespace detail

}  // namespace assay
