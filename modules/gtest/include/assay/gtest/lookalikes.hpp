// Snapshot files are named after their tests, so a test must know which others are named much like
// it. Only GoogleTest's registry can tell.
#pragma once

#include <string>
#include <vector>

namespace assay::detail {

/// This executable's tests whose names have the same letters and digits as `name`, case aside, and
/// perhaps a few more.
std::vector<std::string> list_lookalikes(const std::string& name);

}  // namespace assay::detail
