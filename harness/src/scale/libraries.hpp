// A shared library is an input of the tests that no declaration names, so the loader is asked.
#pragma once

#include <set>
#include <string>
#include <vector>

namespace assay::detail {

/// The shared libraries that these programs load when they start, at any depth, as `ldd` finds them
/// with `search_path` as LD_LIBRARY_PATH. The C library's own parts are left out: they belong to
/// the machine. A script, a static program or a missing file has none.
std::set<std::string> libraries_loaded_by(const std::vector<std::string>& programs,
                                          const std::string& search_path);

}  // namespace assay::detail
