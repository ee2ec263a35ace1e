// The files under snapshots/ and regressions/ that no test used. A file is called unused only when
// no test in the build, or in the sources, could need it in any run.
#pragma once

#include <string>
#include <vector>

#include "assay/snapshot/update.hpp"

namespace assay::detail {

/// Absolute paths, sorted.
struct UnusedFiles {
  std::vector<std::string> snapshots;
  std::vector<std::string> regressions;
  /// Folders beside those of the modules. Another configuration may declare them.
  std::vector<std::string> unknown_modules;
  /// Snapshots that nothing used, but which may belong to a test that did not pass or did not run.
  std::vector<std::string> undecided;
  /// Snapshots that nothing used, but whose test is still in the sources.
  std::vector<std::string> still_named;
};

/// `tests` must hold every test of `suites`; one that is not selected counts as not having run.
UnusedFiles find_unused(const std::vector<const Suite*>& suites,
                        const std::vector<TestResult>& tests);

/// Deletes one of `UnusedFiles::snapshots`, and its folder if that is then empty.
void delete_snapshot(const std::string& path);

}  // namespace assay::detail
