// Single entries of a folder: their kind, name and mode. What changes one throws Error on failure.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace assay::detail::os {

struct EntryStatus {
  enum class Kind { file, folder, link, pipe, device, other };
  Kind kind = Kind::other;
  unsigned mode = 0;  ///< The permissions.
  std::uint64_t device = 0;
  std::uint64_t id = 0;
  std::uint64_t names = 0;
  std::int64_t size = 0;
  std::int64_t modified_ns = 0;
  std::int64_t changed_ns = 0;
  unsigned owner = 0;
};

enum class Links { follow, keep };
/// Nothing, with errno set, on failure.
std::optional<EntryStatus> status_of(const std::string& path, Links links = Links::follow);
std::optional<EntryStatus> status_of(int file);

/// Each is false for a path that cannot be reached. The first two follow symlinks.
bool is_folder(const std::string& path);
bool is_regular_file(const std::string& path);
bool is_symlink(const std::string& path);
bool is_this_users(const std::string& path);
/// Whether `descriptor` is open on this file or pipe. False for a device, which anyone may open.
bool is_open_as(const std::string& path, int descriptor);

/// When it, or what it links to, was last written, renamed or given a mode. Unlike the time of
/// modification, no tool can set this back. Nothing when there is no such file.
std::optional<std::int64_t> status_changed_ns(const std::string& path);

/// Its kind, its mode and where it links to: what a copy of it has too, besides its contents.
std::string attributes_of(const std::string& path);

/// What follows the last "/".
std::string file_name(std::string_view path);

/// Makes it if it is missing and its parent is not. False unless this process may add to it.
bool make_writable_folder(const std::string& path);
/// For all who can reach it.
void make_executable(const std::string& path);
void make_symlink(const std::string& target, const std::string& path);
/// Follows a symlink at `file`.
void make_hard_link(const std::string& file, const std::string& path);
/// Replaces a file, or an empty folder, at `to`.
void rename_entry(const std::string& from, const std::string& to);

}  // namespace assay::detail::os
