#include "cmake_cache.hpp"

#include <optional>
#include <utility>

#include "assay/base/text.hpp"
#include "assay/system/files.hpp"

namespace assay::detail {
namespace {

/// NAME:TYPE=value, where the name may be in double quotes and the value in single ones.
std::optional<CacheEntry> parse_cache_line(std::string_view line) {
  if (line.ends_with('\r')) line.remove_suffix(1);
  const std::size_t quotes = line.starts_with('"') ? 1 : 0;
  const std::size_t colon = line.find(quotes > 0 ? "\":" : ":", quotes);
  const std::size_t equals = line.find('=', colon);
  if (line.starts_with('#') || equals == std::string_view::npos) return std::nullopt;
  std::string_view value = line.substr(equals + 1);
  if (value.size() > 1 && value.starts_with('\'') && value.ends_with('\''))
    value = value.substr(1, value.size() - 2);
  const std::size_t type = colon + quotes + 1;
  return CacheEntry{std::string(line.substr(quotes, colon - quotes)),
                    std::string(line.substr(type, equals - type)), std::string(value)};
}

}  // namespace

std::vector<CacheEntry> read_cmake_cache(const std::string& folder) {
  const std::string text = os::read_file_if_present(folder + "/CMakeCache.txt").value_or("");
  std::vector<CacheEntry> entries;
  std::string help;
  for (const std::string_view line : lines(text)) {
    if (line.starts_with("//")) {
      help += line.substr(2);
    } else if (std::optional<CacheEntry> entry = parse_cache_line(line)) {
      entries.emplace_back(std::move(*entry)).help = std::exchange(help, {});
    }
  }
  return entries;
}

std::string cache_entry(const std::string& folder, std::string_view name) {
  for (CacheEntry& entry : read_cmake_cache(folder)) {
    if (entry.name == name) return std::move(entry.value);
  }
  return {};
}

}  // namespace assay::detail
