#include "borrowed_cache.hpp"

#include <algorithm>

#include "assay/base/format.hpp"
#include "assay/system/entries.hpp"
#include "assay/system/files.hpp"

namespace assay::detail {
namespace {

constexpr std::string_view fetched_source_prefix = "FETCHCONTENT_SOURCE_DIR_";

/// Whether a path in the first build is one that the second only reads, such as a package
/// manager's. Any other is left for the project to compute again.
bool is_only_read(const CacheEntry& entry) {
  if (entry.name.ends_with("OUTPUT_PATH") || entry.name == "FETCHCONTENT_BASE_DIR") return false;
  return entry.name.starts_with("CMAKE_") || entry.name.starts_with("VCPKG_") ||
         entry.name.starts_with(fetched_source_prefix) || entry.name.ends_with("_ROOT") ||
         entry.help.find("specified on the command line") != std::string_view::npos ||
         entry.help.find("containing a CMake configuration file") != std::string_view::npos;
}

std::string fetched_source(const std::string& base, std::string name) {
  std::ranges::transform(name, name.begin(), [](char unit) {
    return unit >= 'A' && unit <= 'Z' ? static_cast<char>(unit - 'A' + 'a') : unit;
  });
  std::string folder = fmt::format("{}/{}-src", base, name);
  return os::is_folder(folder) ? folder : "";
}

}  // namespace

std::vector<CacheEntry> borrowed_cache(const std::string& build_dir) {
  const std::string fetched = cache_entry(build_dir, "FETCHCONTENT_BASE_DIR");
  const std::string source_dir = cache_entry(build_dir, "CMAKE_HOME_DIRECTORY");
  std::vector<CacheEntry> entries;
  for (CacheEntry& entry : read_cmake_cache(build_dir)) {
    if (entry.type == "INTERNAL" || entry.type == "STATIC") continue;
    const bool is_in_build =
        entry.value == build_dir || entry.value.find(build_dir + "/") != std::string::npos;
    // Dependencies are built where they are fetched, wherever that is.
    if (entry.name == "FETCHCONTENT_BASE_DIR" || (is_in_build && !is_only_read(entry))) continue;
    if (entry.name.starts_with(fetched_source_prefix) && entry.value.empty()) {
      entry.value = fetched_source(fetched, entry.name.substr(fetched_source_prefix.size()));
    }
    // CMake looks for this one in the build first, and then among the sources.
    if (entry.name == "CMAKE_TOOLCHAIN_FILE" && !entry.value.empty()) {
      const std::string in_build = os::absolute_path(entry.value, build_dir);
      entry.value = os::exists(in_build) ? in_build : os::absolute_path(entry.value, source_dir);
    }
    if (entry.type == "UNINITIALIZED") entry.type = "STRING";
    entries.push_back(std::move(entry));
  }
  return entries;
}

}  // namespace assay::detail
