// Listing and removing what is in folders.
#include <algorithm>

#include "assay/base/format.hpp"
#include "assay/system/folder.hpp"
#include "patience.hpp"

namespace assay::detail::os {

namespace {

/// Junctions and mounted volumes are reparse points too, and none is entered.
void remove_entry(const std::string& path, const std::string& root, RemovalBudget& left) {
  const std::wstring name = native(path);
  const DWORD attributes = GetFileAttributesW(name.c_str());
  if (!succeeded(attributes != INVALID_FILE_ATTRIBUTES)) {
    if (errno == ENOENT) return;
    throw_errno("remove", root);
  }
  const bool is_folder = (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0;
  if (is_folder && (attributes & FILE_ATTRIBUTE_REPARSE_POINT) == 0) {
    for (const std::string& entry : list_folder(path)) {
      if (left.entries-- == 0) throw error("cannot remove {}: it holds too many entries", root);
      if (left.depth-- == 0) throw error("cannot remove {}: it is too many folders deep", root);
      remove_entry(fmt::format("{}/{}", path, entry), root, left);
      ++left.depth;
    }
  }
  if ((attributes & FILE_ATTRIBUTE_READONLY) != 0)
    SetFileAttributesW(name.c_str(), FILE_ATTRIBUTE_NORMAL);
  bool is_gone = false;
  patiently([&] {
    is_gone = succeeded(is_folder ? RemoveDirectoryW(name.c_str()) : DeleteFileW(name.c_str())) ||
              errno == ENOENT;
    return is_gone;
  });
  if (!is_gone) throw_errno("remove", root);
}

}  // namespace

void remove_tree(const std::string& path, RemovalBudget budget) {
  remove_entry(path, path, budget);
}

std::vector<std::string> list_folder(const std::string& path) {
  WIN32_FIND_DATAW found;
  const HANDLE search =
      FindFirstFileExW(native(path + (path.ends_with('/') ? "*" : "/*")).c_str(), FindExInfoBasic,
                       &found, FindExSearchNameMatch, nullptr, 0);
  if (!succeeded(search != INVALID_HANDLE_VALUE)) {
    if (errno == ENOENT || errno == ENOTDIR) return {};
    throw_errno("list", path);
  }
  std::vector<std::string> names;
  do {
    const std::wstring_view name = found.cFileName;
    if (name != L"." && name != L"..") names.push_back(narrowed(name));
  } while (FindNextFileW(search, &found));
  FindClose(search);
  std::ranges::sort(names);
  return names;
}

}  // namespace assay::detail::os
