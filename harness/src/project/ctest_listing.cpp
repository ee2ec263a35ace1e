#include "ctest_listing.hpp"

#include <algorithm>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/harness/project.hpp"
#include "assay/outcome/archive.hpp"
#include "cmake_text.hpp"

namespace assay::detail {
namespace {

struct LimitAfterMatch {
  double timeout = 0;
  std::vector<std::string> regex;
};

void fields(Archive& archive, LimitAfterMatch& limit) {
  archive.field("timeout", limit.timeout);
  archive.field("regex", limit.regex);
}

struct ShownRequirement {
  std::string type;
  std::int64_t slots = 0;
};

void fields(Archive& archive, ShownRequirement& requirement) {
  archive.field(".type", requirement.type);
  archive.field("slots", requirement.slots);
}

struct ShownGroup {
  std::vector<ShownRequirement> requirements;
};

void fields(Archive& archive, ShownGroup& group) {
  archive.field("requirements", group.requirements);
}

template <class T>
T property_value(Archive& archive) {
  T value{};
  archive.field("value", value);
  return value;
}

/// A list has a value for each item, since CTest adds those up, and no item can then upset another.
struct ShownProperty {
  std::string name;
  std::vector<std::string> values;
};

/// For reading only. The type of the value goes by the property's name.
void fields(Archive& archive, ShownProperty& property) {
  archive.field("name", property.name);
  std::vector<std::string>& values = property.values;
  const auto is = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::count(names, property.name) > 0;
  };
  if (is({"DEPENDS", "ENVIRONMENT", "ENVIRONMENT_MODIFICATION", "FAIL_REGULAR_EXPRESSION",
          "FIXTURES_CLEANUP", "FIXTURES_REQUIRED", "FIXTURES_SETUP", "LABELS",
          "PASS_REGULAR_EXPRESSION", "REQUIRED_FILES", "RESOURCE_LOCK",
          "SKIP_REGULAR_EXPRESSION"})) {
    for (const std::string& item : property_value<std::vector<std::string>>(archive))
      values.push_back(cmake_list({item}));
  } else if (is({"DISABLED", "PROCESSOR_AFFINITY", "RUN_SERIAL", "WILL_FAIL"})) {
    values = {property_value<bool>(archive) ? "TRUE" : "FALSE"};
  } else if (is({"COST", "PROCESSORS", "SKIP_RETURN_CODE", "TIMEOUT",
                 "TIMEOUT_SIGNAL_GRACE_PERIOD"})) {
    values = {fmt::format("{}", property_value<double>(archive))};
  } else if (is({"DEF_SOURCE_LINE", "GENERATED_RESOURCE_SPEC_FILE", "TIMEOUT_SIGNAL_NAME",
                 "WORKING_DIRECTORY"})) {
    values = {property_value<std::string>(archive)};
  } else if (is({"TIMEOUT_AFTER_MATCH"})) {
    const auto limit = property_value<LimitAfterMatch>(archive);
    for (const std::string& pattern : limit.regex)
      values.push_back(cmake_list({fmt::format("{}", limit.timeout), pattern}));
  } else if (is({"RESOURCE_GROUPS"})) {
    for (const ShownGroup& group : property_value<std::vector<ShownGroup>>(archive)) {
      std::string& text = values.emplace_back("1");
      for (const auto& [type, slots] : group.requirements)
        text += fmt::format(",{}:{}", type, slots);
    }
  } else {
    values = {""};
  }
}

struct ShownTest {
  CTestTest test;
};

void fields(Archive& archive, ShownTest& shown) {
  archive.field("name", shown.test.name);
  archive.field("command", shown.test.command);
  std::vector<ShownProperty> properties;
  archive.field("properties", properties);
  for (ShownProperty& property : properties) {
    for (std::string& value : property.values)
      shown.test.properties.push_back({property.name, std::move(value)});
  }
}

struct ShownTests {
  std::vector<ShownTest> tests;
};

void fields(Archive& archive, ShownTests& shown) { archive.field("tests", shown.tests); }

}  // namespace

void fields(Archive& archive, CTestTest& test) {
  archive.field("name", test.name);
  archive.field("command", test.command);
  archive.field("properties", test.properties);
}

std::vector<CTestTest> parse_ctest_listing(std::string_view output) {
  const std::size_t start = output.rfind("{\n  \"backtraceGraph\"");
  if (start == std::string_view::npos)
    throw BuildFailed(error("ctest did not list the project's tests:\n{}", indent(output, "  ")));
  output = output.substr(start, output.rfind("\n}") + 2 - start);
  std::vector<CTestTest> tests;
  for (ShownTest& shown : from_json<ShownTests>(output).tests)
    tests.push_back(std::move(shown.test));
  return tests;
}

std::vector<CTestTest> list_with_ctest(os::Spawn how) {
  how.arguments.emplace_back(json_listing_option);
  const os::Captured answer = os::run_capturing(std::move(how));
  if (!answer.status.succeeded())
    throw BuildFailed(error("ctest cannot list the tests:\n{}", indent(answer.output, "  ")));
  return parse_ctest_listing(answer.output);
}

}  // namespace assay::detail
