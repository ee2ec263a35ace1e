#include "watch_scope.hpp"

#include <algorithm>

#include "../project/build.hpp"
#include "../scale/inputs.hpp"
#include "assay/snapshot/naming.hpp"
#include "assay/system/entries.hpp"
#include "assay/system/files.hpp"

namespace assay::detail {

WatchScope::WatchScope(const RunCall& call, const Project& project,
                       const std::vector<std::string>& ignored)
    : source_dir_(os::real_path(project.source_dir)),
      build_dir_(os::real_path(project.build_dir)),
      ignored_(ignored.begin(), ignored.end()) {
  for (const std::string& file : {call.report.junit_file, call.report.html_file}) {
    if (!file.empty())
      reports_.insert(os::real_path(os::absolute_path(file, os::current_folder())));
  }
}

/// A project may compile sources and headers from outside its own folder.
void WatchScope::add_compiled_files(const Project& project, std::vector<std::string>& roots) {
  const std::string now = os::fingerprint_of(project.build_dir + "/.ninja_deps");
  if (std::exchange(dependencies_read_, now) == now) return;
  for (const std::string& file : files_compiled_in(project)) {
    const std::string path = os::real_path(file);
    if (!is_in_build(path, source_dir_, build_dir_) && compiled_.insert(path).second)
      roots.push_back(path);
  }
}

std::vector<std::string> WatchScope::roots(const Project& project) {
  std::vector<std::string> roots = {source_dir_};
  for (const std::string& file : values_of(project.records, "suite")) {
    const Suite suite = load_suite(file);
    std::vector<std::string> inputs = suite.values("transcript");
    inputs.insert(inputs.end(), suite.data.begin(), suite.data.end());
    if (suite.source == Suite::Source::gtest) inputs.push_back(snapshot_folder(suite));
    for (const std::string& input : inputs) {
      const std::string path = os::real_path(input);
      if (is_in_build(path, source_dir_, build_dir_)) continue;
      declared_.insert(path);
      if (os::exists(path)) roots.push_back(path);
    }
    roots.push_back(os::real_path(suite.source_dir));
  }
  const std::string manifest = os::fingerprint_of(project.build_dir + "/build.ninja");
  if (std::exchange(manifest_read_, manifest) != manifest) {
    generated_.clear();
    for (const std::string& file : files_generated_in(project))
      generated_.insert(os::real_path(file));
  }
  add_compiled_files(project, roots);
  std::erase_if(roots, [&](const std::string& root) {
    return root != source_dir_ && (is_in_build(root, source_dir_, build_dir_) || !is_wanted(root));
  });
  return roots;
}

bool WatchScope::is_declared(const std::string& path) const {
  for (std::string at = path; !os::is_root(at); at = os::parent_path(at)) {
    if (declared_.contains(at)) return true;
  }
  return false;
}

bool WatchScope::is_wanted(const std::string& path) const {
  static const Pattern of_an_editor(
      R"(~$|\.sw[a-x]$|^#.*#$|^\.#|^4913$|___jb_\w+___$|\.kate-swp$)");
  static const Pattern of_a_tool(R"(^\.|\.(log|tmp)$|^(node_modules|__pycache__|CMakeFiles)$)");
  const std::string name = os::file_name(path);
  const std::string relative = package_relative(path, source_dir_);
  const auto names_it = [&](const Pattern& pattern) { return pattern.matches(relative); };
  if (of_an_editor.matches(name) || std::ranges::any_of(ignored_, names_it) ||
      reports_.contains(path) || is_build_or_git_folder(path) ||
      (build_dir_ != source_dir_ && is_in_build(path, source_dir_, build_dir_)))
    return false;
  // CTest writes there, but some projects keep their tests in the folder above.
  if (path.ends_with("/Testing/Temporary")) return false;
  if (of_a_tool.matches(name) && !is_declared(path)) return false;
  return !os::is_open_as(path, os::standard_output) && !os::is_open_as(path, os::standard_errors);
}

bool WatchScope::is_input(const std::string& path) const {
  static const Pattern is_code(
      R"(\.(?i:[ch](c|h|pp|xx|\+\+)?|[it]pp|inl|inc|ixx|cppm|cuh?|mm?|s|cmake|in|proto)$)"
      R"(|/CMake(Lists\.txt|(User)?Presets\.json)$)");
  return !generated_.contains(path) &&
         (is_code.matches(path) || compiled_.contains(path) || is_declared(path));
}

}  // namespace assay::detail
