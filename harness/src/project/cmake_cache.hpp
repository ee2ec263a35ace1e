// Reads CMakeCache.txt, which tells where a build came from and how it was configured.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace assay::detail {

struct CacheEntry {
  std::string name;
  std::string type;
  std::string value;
  std::string help = {};
};

/// The entries of the build in `folder`; none when it is no build.
std::vector<CacheEntry> read_cmake_cache(const std::string& folder);

/// The value of one of them, or empty.
std::string cache_entry(const std::string& folder, std::string_view name);

}  // namespace assay::detail
