// Taking out of a snapshot what differs from run to run and from machine to machine.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace assay::detail {

struct NamedFolder {
  std::string path;
  std::string_view label;
  /// Whether only the folders that Assay makes in `path` are meant. Their names are random.
  bool holds_temporaries = false;
};

/// `text` with each path's start replaced, where that is the whole of one of `folders`. The longest
/// wins, so a build folder inside the package is still [BUILD].
std::string redact_folders(std::string_view text, const std::vector<NamedFolder>& folders);

/// `text` after the running test's rules: first those for folders, then its own in their order.
std::string redacted(std::string_view text);

}  // namespace assay::detail
