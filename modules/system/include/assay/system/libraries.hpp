// The shared libraries that programs load as they start. Only Linux tells; elsewhere there are
// none.
#pragma once

#include <set>
#include <string>
#include <vector>

namespace assay::detail::os {

/// At any depth, with `search_path` as LD_LIBRARY_PATH. The C library's own parts are left out:
/// they belong to the machine.
std::set<std::string> libraries_loaded_by(const std::vector<std::string>& programs,
                                          const std::string& search_path);

/// Text that is equal for programs that lead the loader to the same libraries, and empty for one
/// that needs none. It is far quicker to get than the libraries.
std::string library_needs_of(const std::string& program);

}  // namespace assay::detail::os
