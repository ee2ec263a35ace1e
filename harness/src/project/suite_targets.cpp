#include "suite_targets.hpp"

#include <algorithm>
#include <set>

namespace assay::detail {

bool declares_suite(const Project& project, const std::string& name) {
  std::vector<std::string> files = values_of(project.records, "suite");
  // Most files are named after their target, so the first that is read is usually the one.
  std::partition(files.begin(), files.end(),
                 [&](const std::string& file) { return file.ends_with(name + ".assay"); });
  return std::ranges::any_of(
      files, [&](const std::string& file) { return is_named(load_suite(file), name); });
}

std::vector<std::string> targets_of(const std::vector<ListedSuite>& suites) {
  std::set<std::string> targets;
  for (const ListedSuite& listed : suites) {
    const Suite& suite = listed.suite;
    targets.insert(suite.executable.empty() ? configuring_target : suite.target);
    for (std::string& target : suite.values("needed_target")) targets.insert(std::move(target));
  }
  return {targets.begin(), targets.end()};
}

}  // namespace assay::detail
