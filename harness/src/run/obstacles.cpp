#include "obstacles.hpp"

#include <set>

#include "../project/ctest_properties.hpp"
#include "assay/base/format.hpp"
#include "assay/supervisor/ctest_entry.hpp"
#include "assay/system/files.hpp"

namespace assay::detail {

std::string obstacle_to_start(const SelectedTest& test) {
  const Suite& suite = test.suite->suite;
  if (suite.properties.empty() && test.test->properties.empty()) return {};
  for (const std::string& file : items_of(test, "REQUIRED_FILES")) {
    std::string folder = value_of(test.test->properties, "WORKING_DIRECTORY");
    if (folder.empty()) folder = suite.working_directory;
    if (folder.empty()) folder = suite.binary_dir;
    if (!os::exists(os::absolute_path(file, os::absolute_path(folder, suite.build_dir))))
      return fmt::format("not run: its required file {} is missing", file);
  }
  std::string unknown;
  for (const auto* properties : {&suite.properties, &test.test->properties})
    modified_environment({}, *properties, &unknown);
  if (unknown.empty()) return {};
  return fmt::format(
      "not run: ENVIRONMENT_MODIFICATION has '{}', which is not NAME=operation:value", unknown);
}

std::vector<std::string> remarks_on_properties(const Project& project,
                                               const std::vector<SelectedTest>& tests) {
  std::vector<std::string> remarks;
  std::set<std::string> seen;
  const auto look_at = [&](const Record& property, std::string_view test) {
    if (property.key.ends_with("_REGULAR_EXPRESSION") && seen.insert("=" + property.value).second) {
      for (const std::string& pattern : CTestWatch({property}).malformed_patterns()) {
        remarks.push_back(
            fmt::format("the {} '{}' of {} is malformed, so it never matches, as in CTest",
                        property.key, pattern, test));
      }
    } else if (!is_known_property(property.key) && seen.insert(property.key).second) {
      remarks.push_back(fmt::format(
          "Assay does not know the property {} of {}, and does not act on it", property.key, test));
    }
  };
  const ListedSuite* last = nullptr;
  for (const auto& [listed, test] : tests) {
    if (std::exchange(last, listed) != listed) {
      for (const Record& property : listed->suite.properties) look_at(property, test->name);
    }
    for (const Record& property : test->properties) look_at(property, test->name);
  }
  // Before CMake 3.30, CTest does not show these.
  for (const std::string& told : values_of(project.records, "unknown_property")) {
    const std::size_t gap = told.find(' ');
    look_at({told.substr(0, gap), ""}, told.substr(gap + 1));
  }
  return remarks;
}

}  // namespace assay::detail
