// Paths as text.
#include <algorithm>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/system/entries.hpp"
#include "assay/system/files.hpp"
#include "assay/system/native_path.hpp"
#include "file_calls.hpp"

namespace assay::detail::os {

namespace {

constexpr std::string_view path_separators = is_windows ? "/\\" : "/";

bool is_separator(char c) { return path_separators.find(c) != std::string_view::npos; }

/// The length of "/", "C:/" or "//server/share/"; 0 for a relative path.
std::size_t root_length(std::string_view path) {
  if (is_windows && path.size() > 2 && path[1] == ':' && is_separator(path[2])) return 3;
  if (is_windows && path.size() > 2 && is_separator(path[0]) && is_separator(path[1])) {
    const std::size_t share = std::min(path.find_first_of(path_separators, 2), path.size());
    return std::min(path.find_first_of(path_separators, share + 1), path.size() - 1) + 1;
  }
  return !path.empty() && is_separator(path[0]) ? 1 : 0;
}

}  // namespace

std::filesystem::path to_path(const std::string& text) {
  if constexpr (!is_windows) return text;
  const std::string whole = with_drive(text);
  return std::u8string(whole.begin(), whole.end());
}

std::string to_text(const std::filesystem::path& path) {
  if constexpr (!is_windows) return path.string();
  const std::u8string text = path.generic_u8string();
  return {text.begin(), text.end()};
}

bool is_absolute(std::string_view path) { return root_length(path) > 0; }

bool is_root(std::string_view path) { return !path.empty() && root_length(path) == path.size(); }

std::string absolute_path(const std::string& path, const std::string& base) {
  std::string whole = is_absolute(path) || base.empty() ? path : base + '/' + path;
  if (is_windows) std::ranges::replace(whole, '\\', '/');
  const std::size_t root = root_length(whole);
  std::string result = whole.substr(0, root);
  if (root == 3 && result[0] >= 'a') result[0] = static_cast<char>(result[0] - 'a' + 'A');
  for (const std::string_view name : split(std::string_view(whole).substr(root), '/')) {
    const bool can_go_up = result.size() > root && file_name(result) != "..";
    if (name == ".." && can_go_up) {
      const std::size_t slash = result.rfind('/');
      result.resize(slash == std::string::npos ? 0 : std::max(slash, root));
    } else if (!name.empty() && name != "." && !(name == ".." && root > 0)) {
      result.append(result.size() > root ? "/" : "").append(name);
    }
  }
  return result.empty() && !whole.empty() ? "." : result;
}

std::string parent_path(const std::string& path) {
  const std::size_t slash = path.find_last_of(path_separators);
  if (slash == std::string::npos) return ".";
  return path.substr(0, std::max(slash, root_length(path)));
}

std::string file_name(std::string_view path) {
  return std::string(path.substr(path.find_last_of(path_separators) + 1));
}

std::string real_path(const std::string& path) {
  const std::string whole = with_drive(is_absolute(path) ? path : current_folder() + "/" + path);
  std::error_code failed;
  const std::string resolved = to_text(std::filesystem::weakly_canonical(to_path(whole), failed));
  return absolute_path(failed ? whole : resolved);
}

std::string current_folder() {
  std::error_code failed;
  const std::string path = to_text(std::filesystem::current_path(failed));
  if (failed) throw error("cannot find the working folder: {}", failed.message());
  return absolute_path(path);
}

void change_folder(const std::string& path) {
  std::error_code failed;
  std::filesystem::current_path(to_path(path), failed);
  if (failed) throw error("cannot enter the folder {}: {}", path, failed.message());
}

}  // namespace assay::detail::os
