#include "ctest_properties.hpp"

#include <algorithm>
#include <set>

#include "assay/base/format.hpp"
#include "assay/system/files.hpp"
#include "input_states.hpp"

namespace assay::detail {
namespace {

bool is_one_of(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

bool bears_on_verdict(std::string_view name) {
  return is_one_of(name,
                   {"PASS_REGULAR_EXPRESSION", "FAIL_REGULAR_EXPRESSION", "SKIP_REGULAR_EXPRESSION",
                    "SKIP_RETURN_CODE", "WILL_FAIL", "TIMEOUT", "TIMEOUT_AFTER_MATCH",
                    "TIMEOUT_SIGNAL_NAME", "TIMEOUT_SIGNAL_GRACE_PERIOD"});
}

}  // namespace

bool ties_tests_together(std::string_view name) {
  return is_one_of(name, {"DEPENDS", "FIXTURES_SETUP", "FIXTURES_REQUIRED", "FIXTURES_CLEANUP",
                          "REQUIRED_FILES", "RESOURCE_GROUPS", "GENERATED_RESOURCE_SPEC_FILE"});
}

bool has_case_properties(const Suite& suite) {
  const auto is_of_a_case = [](const Record& property) {
    return bears_on_verdict(property.key) || ties_tests_together(property.key) ||
           bears_on_start(property);
  };
  return !suite.value("is_scripted").empty() || !suite.value("launcher").empty() ||
         std::ranges::any_of(suite.properties, is_of_a_case);
}

std::vector<std::string> labels_of(const Suite& suite) {
  std::vector<std::string> labels = suite.labels;
  labels.push_back(suite.kind);
  if (suite.module != suite.kind) labels.push_back(suite.module);
  return labels;
}

std::string property_of(const SelectedTest& test, std::string_view name) {
  const std::vector<Record>& own = test.test->properties;
  return std::ranges::count(own, name, &Record::key) > 0 ? value_of(own, name)
                                                         : test.suite->suite.property(name);
}

std::vector<std::string> items_of(const SelectedTest& test, std::string_view name) {
  std::vector<std::string> items = items_of(test.suite->suite.properties, name);
  std::ranges::move(items_of(test.test->properties, name), std::back_inserter(items));
  return items;
}

bool is_known_property(std::string_view name) {
  return bears_on_verdict(name) || ties_tests_together(name) ||
         bears_on_start({std::string(name), ""}) ||
         is_one_of(name, {"ATTACHED_FILES", "ATTACHED_FILES_ON_FAIL", "COST", "DEF_SOURCE_LINE",
                          "DISABLED", "LABELS", "MEASUREMENT", "PROCESSORS", "PROCESSOR_AFFINITY",
                          "RESOURCE_LOCK", "RUN_SERIAL", "_BACKTRACE_TRIPLES"});
}

bool bears_on_start(const Record& property) {
  return is_one_of(property.key, {"ENVIRONMENT", "ENVIRONMENT_MODIFICATION", "WORKING_DIRECTORY"});
}

bool is_for_scheduler(const Record& property) {
  return !bears_on_start(property) && !bears_on_verdict(property.key);
}

std::string variant_file(const Suite& suite, const std::vector<Record>& properties) {
  if (properties.empty()) return suite.file;
  const std::string text =
      write_records(properties) + write_records({{"variant_of", suite.file}, {"whole", "TRUE"}});
  std::string file =
      fmt::format("{}/suites/{}.assay={:x}", suite.state_dir, suite.id, quick_hash(text));
  static std::set<std::string> written;
  if (written.insert(file).second && os::read_file_if_present(file) != text)
    os::publish_file(file, text);
  return file;
}

}  // namespace assay::detail
