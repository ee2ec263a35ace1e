// Which lines a piece of work has changed, as git tells.
#pragma once

#include <map>
#include <set>
#include <string>

#include "assay/base/function_ref.hpp"

namespace assay::detail {

/// The commit at which the work left `revision`. Throws Error when git does not know that.
std::string base_commit(const std::string& source_dir, const std::string& revision);

/// By absolute path: the lines of each wanted file that are not in `commit`, whether they are
/// committed, staged, or in a file that git does not track yet.
using ChangedLines = std::map<std::string, std::set<int>>;
ChangedLines lines_changed_since(const std::string& source_dir, const std::string& commit,
                                 FunctionRef<bool(const std::string&)> is_wanted);

}  // namespace assay::detail
