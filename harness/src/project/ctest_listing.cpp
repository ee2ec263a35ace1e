#include "ctest_listing.hpp"

#include <algorithm>

#include "assay/base/format.hpp"
#include "assay/harness/project.hpp"
#include "assay/outcome/archive.hpp"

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

struct CTestListing {
  std::vector<CTestTest> tests;
};

void fields(Archive& archive, CTestListing& listing) { archive.field("tests", listing.tests); }

template <class T>
T property_value(Archive& archive) {
  T value{};
  archive.field("value", value);
  return value;
}

}  // namespace

/// For reading only. The type of the value goes by the property's name.
void fields(Archive& archive, CTestProperty& property) {
  archive.field("name", property.name);
  const auto is = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::count(names, property.name) > 0;
  };
  if (is({"DEPENDS", "ENVIRONMENT", "ENVIRONMENT_MODIFICATION", "FAIL_REGULAR_EXPRESSION",
          "FIXTURES_CLEANUP", "FIXTURES_REQUIRED", "FIXTURES_SETUP", "LABELS",
          "PASS_REGULAR_EXPRESSION", "REQUIRED_FILES", "RESOURCE_LOCK",
          "SKIP_REGULAR_EXPRESSION"})) {
    archive.field("value", property.items);
  } else if (is({"DISABLED", "RUN_SERIAL", "WILL_FAIL"})) {
    if (property_value<bool>(archive)) property.items = {"TRUE"};
  } else if (is({"PROCESSORS", "SKIP_RETURN_CODE", "TIMEOUT"})) {
    property.items = {fmt::format("{}", property_value<double>(archive))};
  } else if (is({"WORKING_DIRECTORY"})) {
    property.items = {property_value<std::string>(archive)};
  } else if (is({"TIMEOUT_AFTER_MATCH"})) {
    auto limit = property_value<LimitAfterMatch>(archive);
    property.items = std::move(limit.regex);
    property.items.insert(property.items.begin(), fmt::format("{}", limit.timeout));
  }
}

void fields(Archive& archive, CTestTest& test) {
  archive.field("name", test.name);
  archive.field("command", test.command);
  archive.field("properties", test.properties);
}

std::vector<std::string> CTestTest::property(std::string_view wanted) const {
  const auto found = std::ranges::find(properties, wanted, &CTestProperty::name);
  return found != properties.end() ? found->items : std::vector<std::string>();
}

std::vector<CTestTest> list_with_ctest(os::Spawn how) {
  how.arguments.emplace_back("--show-only=json-v1");
  how.errors = os::standard_errors;
  const os::Captured answer = os::run_capturing(std::move(how));
  if (!answer.status.succeeded())
    throw BuildFailed(Error("ctest cannot list the project's other tests"));
  // The project's own scripts may print before it.
  const std::size_t start = answer.output.starts_with("{\n") ? 0 : answer.output.find("\n{\n") + 1;
  return from_json<CTestListing>(std::string_view(answer.output).substr(start)).tests;
}

}  // namespace assay::detail
