// How a sample project gets this build's tools and settings. They go into its cache, since CMake
// warns of a -D that a project does not use.
#pragma once

#include <string>

#include "tool_run.hpp"

namespace assay::samples {

/// Writes the script for `cmake -C` into the new folder `build`, and gives its path. `options` are
/// the others that CMake will get.
std::string write_initial_cache(const std::string& build, const Arguments& options);

}  // namespace assay::samples
