// The tests of files, sources and reviews share one sample, so that it is built once.
#pragma once

#include "sample_project.hpp"

namespace assay::samples {

/// It has no snapshots yet. The module `files` keeps files, and `inline` has calls to fill in.
inline SampleProject snapshot_sample() {
  return SampleProject::shared(files_in("integration/snapshot/sample"));
}

inline constexpr const char* page_snapshot = "snapshots/files/page-renders-1.snap";

}  // namespace assay::samples
