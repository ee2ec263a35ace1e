// The settings of one build, for a second build of the same sources. The second must find what the
// first has found, download nothing again, and write nothing into the first.
#pragma once

#include <string>
#include <vector>

#include "../project/cmake_cache.hpp"

namespace assay::detail {

/// The entries of the build in `build_dir` that the second is to be given.
std::vector<CacheEntry> borrowed_cache(const std::string& build_dir);

}  // namespace assay::detail
