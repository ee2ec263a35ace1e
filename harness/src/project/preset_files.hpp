// CMakePresets.json and CMakeUserPresets.json, with includes, inheritance and macros resolved. No
// tool prints where a preset builds, or what a test preset selects. Whether the files are valid,
// and which presets are enabled, is left to CMake.
#pragma once

#include <map>
#include <set>
#include <string>

#include "assay/harness/project.hpp"
#include "assay/system/environment.hpp"

namespace assay::detail {

struct ConfigurePreset {
  std::string name;
  std::string build_dir;  ///< Empty when it names none.
  std::set<std::string> cache_variables;
  std::string settings;  ///< Differs when it would configure in another way.
  os::EnvironmentChanges environment;
};

struct ResolvedPreset {
  ConfigurePreset configure;
  /// The rest is the test preset's, and else what follows from the configure preset.
  std::string configuration = {};
  os::EnvironmentChanges environment = {};
  Preset tests = {};
};

bool has_presets(const std::string& folder);

/// Throws Error.
ResolvedPreset resolve_preset(const std::string& source_dir, const std::string& name,
                              bool is_test_preset);

/// Of all the configure presets that can be read.
std::set<std::string> preset_build_folders(const std::string& source_dir);

}  // namespace assay::detail
