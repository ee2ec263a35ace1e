#include "libraries.hpp"

#include "assay/base/pattern.hpp"
#include "assay/base/text.hpp"
#include "assay/system/files.hpp"
#include "assay/system/process.hpp"

namespace assay::detail {

std::set<std::string> libraries_loaded_by(const std::vector<std::string>& programs,
                                          const std::string& search_path) {
  if (programs.empty()) return {};
  static const Pattern part_of_libc(
      R"(/(ld-[^/]*|lib(c|m|mvec|dl|rt|pthread|resolv|util|anl))\.so\.\d+$)");
  os::Spawn ldd{.arguments = {"ldd"},
                .environment = {"LD_LIBRARY_PATH=" + search_path, "LD_PRELOAD"},
                .errors = os::Spawn::null};
  ldd.arguments.insert(ldd.arguments.end(), programs.begin(), programs.end());
  const std::string listing = os::run_capturing(ldd).output;

  std::set<std::string> libraries;
  for (const std::string_view line : lines(listing)) {
    // "\tname => /path (0x...)", or "\t/path (0x...)" for one that was linked by its path.
    const std::size_t start = line.find('/');
    const std::size_t end = line.rfind(" (0x");
    if (!line.starts_with('\t') || end == std::string_view::npos || start > end) continue;
    const std::string path = os::absolute_path(std::string(line.substr(start, end - start)), "/");
    if (!part_of_libc.matches(path)) libraries.insert(path);
  }
  return libraries;
}

}  // namespace assay::detail
