// A shared library is an input of the tests that no declaration names, so the loader is asked.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

namespace assay::detail {

/// The shared libraries that these programs load when they start, at any depth, as `ldd` finds them
/// with `search_path` as LD_LIBRARY_PATH. The C library's own parts are left out: they belong to
/// the machine. A script, a static program or a missing file has none.
std::set<std::string> libraries_loaded_by(const std::vector<std::string>& programs,
                                          const std::string& search_path);

/// The same for one program after another. Those that were linked alike share one call of `ldd`.
class LoadedLibraries {
 public:
  const std::set<std::string>& of(const std::string& program, const std::string& search_path);

 private:
  std::map<std::string, std::set<std::string>> by_needs_;
};

}  // namespace assay::detail
