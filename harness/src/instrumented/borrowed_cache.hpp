// The settings of one build, for a second build of the same sources. The second must find what the
// first has found, download nothing again, and write nothing into the first.
#pragma once

#include <string>
#include <vector>

namespace assay::detail {

struct CacheEntry {
  std::string name;
  std::string type;
  std::string value;
};

/// From the CMakeCache.txt of `build_dir`. Throws Error when there is none.
std::vector<CacheEntry> borrowed_cache(const std::string& build_dir);

}  // namespace assay::detail
