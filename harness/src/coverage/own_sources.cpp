#include "own_sources.hpp"

#include <algorithm>

#include "../instrumented/borrowed_cache.hpp"
#include "../scale/inputs.hpp"
#include "assay/base/encoding.hpp"
#include "assay/snapshot/naming.hpp"
#include "assay/system/entries.hpp"
#include "assay/system/files.hpp"
#include "assay/system/folder.hpp"

namespace assay::detail {

OwnSources::OwnSources(const Project& project, const SourcePatterns& patterns)
    : source_dir_(os::real_path(project.source_dir)),
      build_dir_(os::real_path(project.build_dir)),
      sources_(patterns.sources.begin(), patterns.sources.end()),
      omitted_(patterns.omitted.begin(), patterns.omitted.end()) {
  std::set<std::string_view> named;
  for (const ListedSuite& listed : project.suites) {
    for (const TestCase& test : listed.tests) {
      if (!test.file.empty() && named.insert(test.file).second)
        test_files_.insert(os::real_path(test.file));
    }
  }
  if (project.is_pack()) return;
  for (const CacheEntry& entry : borrowed_cache(project.build_dir)) {
    if (entry.name.starts_with("FETCHCONTENT_SOURCE_DIR_") && !entry.value.empty())
      fetched_.insert(os::real_path(entry.value));
  }
}

std::string OwnSources::reason_against_folders(const std::string& path) const {
  static const Pattern by_name(
      R"((?i)^((third|3rd)[-_]?party|vendor(ed)?|extern(als?)?|_?deps|dependencies|subprojects)$)");
  static const Pattern of_another_project(R"((?i)^(\.git|(licen[cs]e|copying)([-_.].*)?)$)");
  static const Pattern is_code(R"(\.(?i:[ch](c|h|pp|xx)?)$)");
  const auto marks_a_top = [&](const std::string& name) {
    return of_another_project.matches(name) && !is_code.matches(name);
  };
  for (std::string at = os::parent_path(path); at != source_dir_; at = os::parent_path(at)) {
    if (is_build_or_git_folder(at) && !os::exists(at + "/CMakeLists.txt")) return "in a build";
    if (fetched_.contains(at) || by_name.matches(os::file_name(at)) ||
        std::ranges::any_of(os::list_folder(at), marks_a_top))
      return "a dependency";
  }
  return {};
}

std::string OwnSources::reason_against(const std::string& path) const {
  static const Pattern named_as_test(
      std::string("(^|/)(?i:(unit[-_]?)?tests?|bench(marks?)?)/|(^|/)test_[^/]*$|") +
      test_file_ending);
  static const Pattern includes_a_framework(
      R"((?m)^\s*#\s*include\s*[<"](gtest/gtest(-spi)?\.h|gmock/|benchmark/benchmark\.h|catch2/|)"
      R"(boost/test/|assay/(assay|test|property|snapshot|integration|fakes|faults|http)\.hpp))");
  const std::string name = package_relative(path, source_dir_);
  const auto names_it = [&](const Pattern& pattern) { return pattern.matches(name); };
  if (!os::is_regular_file(path)) return "it is not there";
  if (std::ranges::any_of(omitted_, names_it)) return "by --omit";
  if (!sources_.empty()) return std::ranges::any_of(sources_, names_it) ? "" : "by --sources";
  if (!is_within(path, source_dir_)) return "outside the project";
  if (build_dir_ != source_dir_ && is_in_build(path, source_dir_, build_dir_)) return "in a build";
  if (std::string reason = reason_against_folders(path); !reason.empty()) return reason;
  if (test_files_.contains(path) || named_as_test.matches(name) ||
      includes_a_framework.matches(without_byte_order_mark(os::read_file(path))))
    return "a test";
  return {};
}

bool OwnSources::has(const std::string& path) {
  const auto known = reasons_.find(path);
  return (known != reasons_.end() ? known : reasons_.emplace(path, reason_against(path)).first)
      ->second.empty();
}

std::map<std::string, std::string> OwnSources::left_out() const {
  std::map<std::string, std::string> files;
  for (const auto& [path, reason] : reasons_) {
    if (!reason.empty() && is_within(path, source_dir_))
      files[package_relative(path, source_dir_)] = reason;
  }
  return files;
}

}  // namespace assay::detail
