// Only the harness sees the tests of every executable, so it tells each of its namesakes in others.
#pragma once

#include "assay/harness/project.hpp"

namespace assay::detail {

/// `project` must hold every suite, with its tests.
void publish_namesakes(const Project& project);

}  // namespace assay::detail
