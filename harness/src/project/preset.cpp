#include "preset.hpp"

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/system/files.hpp"
#include "assay/system/process.hpp"
#include "cmake_cache.hpp"
#include "ctest_listing.hpp"

namespace assay::detail {
namespace {

std::string folder_with_presets(const std::string& build_dir) {
  if (!build_dir.empty()) {
    if (std::string top = cache_entry(build_dir, "CMAKE_HOME_DIRECTORY"); !top.empty()) return top;
  }
  for (std::string folder = os::current_folder();; folder = os::parent_path(folder)) {
    if (has_presets(folder)) return folder;
    if (std::string top = cache_entry(folder, "CMAKE_HOME_DIRECTORY"); !top.empty()) return top;
    if (os::is_root(folder))
      throw Error("--preset needs a CMakePresets.json in this folder, or in one above it");
  }
}

/// Throws Error unless it is that or a configure preset, and enabled.
bool is_test_preset(const std::string& source_dir, const std::string& name) {
  const os::Captured listed =
      os::run_capturing({.arguments = {"cmake", "--list-presets=all"}, .folder = source_dir});
  if (!listed.status.succeeded())
    throw error("CMake cannot read the presets:\n{}", indent(trim(listed.output), "  "));
  std::set<std::string> names;
  std::string_view heading;
  for (const std::string_view line : lines(listed.output)) {
    if (line.starts_with("Available ")) heading = line;
    const bool is_test = heading.starts_with("Available test");
    if (!line.starts_with("  \"") || !(is_test || heading.starts_with("Available configure")))
      continue;
    const std::string_view one = line.substr(3, line.find('"', 3) - 3);
    if (is_test && one == name) return true;
    names.emplace(one);
  }
  if (names.contains(name)) return false;
  throw error("{} has no configure or test preset '{}'{}{}", source_dir, name,
              names.empty() ? "" : ", only ", join({names.begin(), names.end()}, ", "));
}

/// With the cache's values, since another preset may have configured the same folder.
std::string configured_state(const ConfigurePreset& preset) {
  std::string state = preset.settings;
  for (const std::string& name : preset.cache_variables)
    state += fmt::format("\n{}={}", name, cache_entry(preset.build_dir, name));
  return state;
}

void configure_if_need_be(const std::string& source_dir, const ConfigurePreset& preset) {
  const std::string note = preset.build_dir + "/.assay/preset";
  if (os::exists(preset.build_dir + "/CMakeCache.txt") &&
      os::read_file_if_present(note) == configured_state(preset))
    return;
  os::write_all(os::standard_errors, fmt::format("assay: configuring the preset {} in {}\n",
                                                 preset.name, preset.build_dir));
  os::remove_file(note);
  const os::Captured result =
      os::run_capturing({.arguments = {"cmake", "--preset=" + preset.name, "-B", preset.build_dir},
                         .folder = source_dir});
  if (!result.status.succeeded()) {
    os::write_all(os::standard_errors, result.output);
    throw BuildFailed(
        error("CMake could not configure the preset {}, so no test was run", preset.name));
  }
  if (os::exists(os::parent_path(note))) os::publish_file(note, configured_state(preset));
}

ResolvedPreset load_preset(const ProjectOptions& options, bool may_configure) {
  const std::string given =
      options.build_dir.empty() ? "" : os::absolute_path(options.build_dir, os::current_folder());
  const std::string source_dir = folder_with_presets(given);
  ResolvedPreset preset =
      resolve_preset(source_dir, options.preset, is_test_preset(source_dir, options.preset));
  preset.tests.name = options.preset;
  if (!given.empty()) preset.configure.build_dir = given;
  if (preset.configure.build_dir.empty())
    throw error("the preset {} has no binaryDir; give -B too", preset.configure.name);
  if (may_configure) configure_if_need_be(source_dir, preset.configure);
  os::change_environment(preset.environment);
  return preset;
}

}  // namespace

const ResolvedPreset& enter_preset(const ProjectOptions& options, bool may_configure) {
  static const ResolvedPreset entered = load_preset(options, may_configure);
  return entered;
}

std::set<std::string> ask_for_presets_tests(const Project& project) {
  // The preset may name another build than -B.
  os::Spawn how{.arguments = {project.ctest, "--preset", project.preset.name, "--test-dir",
                              project.build_dir},
                .folder = project.source_dir};
  if (project.is_multi_config)
    how.arguments.insert(how.arguments.end(), {"-C", project.configuration});
  std::set<std::string> names;
  for (CTestTest& test : list_with_ctest(std::move(how))) names.insert(std::move(test.name));
  return names;
}

}  // namespace assay::detail
