// The build of `assay coverage`: its flags, and which objects and sources it has.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "../instrumented/instrumented_build.hpp"

namespace assay::detail {

/// In that build: the counts of the programs that run while it is built and listed.
inline constexpr const char* uncounted_folder = "/.assay/uncounted";

/// The functions of the system's headers get no counters, nor, unless `counts_tests`, those of a
/// file that is named as a test.
Instrumentation coverage_instrumentation(const Project& project, bool counts_tests);

struct CountedObject {
  std::string target;
  std::string stem;    ///< Its real path, to which .gcno and .gcda are added.
  std::string folder;  ///< Where it was compiled.
};

/// All that the project would compile. The folder may hold others, of sources that are gone.
std::vector<CountedObject> counted_objects(const Project& instrumented);

/// With the libraries that they link and the targets that they depend on, at any depth.
std::set<std::string> with_needed_targets(const Project& instrumented,
                                          std::vector<std::string> targets);

}  // namespace assay::detail
