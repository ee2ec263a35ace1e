#include "packed_tests.hpp"

#include <map>

#include "foreign.hpp"
#include "script_calls.hpp"

namespace assay::detail {
namespace {

constexpr std::string_view packed_property = "test_property:";

void add_packed_test(std::vector<Record>& records, const TestCase& test, bool with_command) {
  records.push_back({"test", test.own_name});
  for (const std::string& word : with_command ? test.command : std::vector<std::string>())
    records.push_back({"test_word", word});
  for (const auto& [name, value] : test.properties)
    records.push_back({std::string(packed_property) + name, value});
}

std::vector<CTestTest> packed_tests_in(const std::vector<Record>& records) {
  std::vector<CTestTest> tests;
  for (const auto& [key, value] : records) {
    if (key == "test") tests.push_back({value, {}, {}});
    if (tests.empty()) continue;
    if (key == "test_word") tests.back().command.push_back(value);
    if (key.starts_with(packed_property))
      tests.back().properties.push_back({key.substr(packed_property.size()), value});
  }
  return tests;
}

}  // namespace

std::vector<Record> records_of_foreign_test(const TestCase& test) {
  std::vector<Record> records;
  add_packed_test(records, test, true);
  return records;
}

std::vector<Record> records_of_scripted_tests(const ListedSuite& listed) {
  std::vector<Record> records;
  for (const TestCase& test : listed.tests) {
    if (!test.properties.empty()) add_packed_test(records, test, false);
  }
  return records;
}

void take_packed_tests(Project& project) {
  for (ListedSuite& listed : project.suites) {
    std::map<std::string, std::vector<Record>> properties;
    for (CTestTest& test : packed_tests_in(listed.suite.records))
      properties[test.name] = std::move(test.properties);
    for (TestCase& test : listed.tests) {
      if (const auto found = properties.find(test.own_name); found != properties.end())
        give_properties(test, found->second);
    }
  }
  add_foreign_suites(project, packed_tests_in(project.records));
}

}  // namespace assay::detail
