// An inline update needs the hash that its source had at the build. A pack has no sources, so the
// hashes are taken when it is made.
#pragma once

#include <string>
#include <vector>

#include "assay/supervisor/suite.hpp"

namespace assay::detail {

/// A source file that may hold an executable's inline snapshots.
struct SnapshotSource {
  std::string path;
  std::string hash;         ///< Of its text.
  bool is_spelled_in_full;  ///< Whether the executable knows it by `path`, and not a relative name.
};

/// Every call of a snapshot macro leaves its `__FILE__` in the executable, which is how these are
/// found, headers too. A file that was edited since the build is left out.
std::vector<SnapshotSource> snapshot_sources_of(const Suite& suite);

}  // namespace assay::detail
