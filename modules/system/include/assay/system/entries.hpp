// Single entries of a folder: their kind, name and mode. What changes one throws Error on failure.
#pragma once

#include <string>
#include <string_view>

namespace assay::detail::os {

/// Each is false for a path that cannot be reached. The first two follow symlinks.
bool is_folder(const std::string& path);
bool is_regular_file(const std::string& path);
bool is_symlink(const std::string& path);

/// What follows the last "/".
std::string file_name(std::string_view path);

/// For all who can reach it.
void make_executable(const std::string& path);
void make_symlink(const std::string& target, const std::string& path);
/// Replaces a file, or an empty folder, at `to`.
void rename_entry(const std::string& from, const std::string& to);

}  // namespace assay::detail::os
