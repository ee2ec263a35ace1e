// What --preset does before anything else: it configures the build, and sets the environment.
#pragma once

#include <set>
#include <string>

#include "assay/harness/project.hpp"
#include "preset_files.hpp"

namespace assay::detail {

/// The preset that `options` name, with -B as its build folder if that is given. The first call
/// gives this process its environment, and with `may_configure` has CMake configure a build that is
/// missing or has other settings. Throws Error, or BuildFailed when CMake fails.
const ResolvedPreset& enter_preset(const ProjectOptions& options, bool may_configure);

/// The names of the tests, or their groups, that `ctest --preset` would run.
std::set<std::string> ask_for_presets_tests(const Project& project);

}  // namespace assay::detail
