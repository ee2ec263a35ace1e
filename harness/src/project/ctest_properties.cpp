#include "ctest_properties.hpp"

#include <algorithm>
#include <array>
#include <cctype>

namespace assay::detail {

bool is_on(std::string_view value) {
  std::string upper(value);
  for (char& c : upper) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  return upper == "1" || upper == "ON" || upper == "YES" || upper == "TRUE" || upper == "Y";
}

bool needs_ctest(const Suite& suite) {
  constexpr std::array<std::string_view, 9> starts = {
      "FIXTURES_",      "DEPENDS",         "PASS_REGULAR_", "FAIL_REGULAR_",           "SKIP_",
      "REQUIRED_FILES", "RESOURCE_GROUPS", "TIMEOUT_",      "ENVIRONMENT_MODIFICATION"};
  const auto only_ctest_knows = [&](const Record& property) {
    return std::ranges::any_of(
        starts, [&](std::string_view start) { return property.key.starts_with(start); });
  };
  return is_on(suite.value("needs_ctest")) || is_on(suite.property("WILL_FAIL")) ||
         !suite.value("launcher").empty() ||
         std::ranges::any_of(suite.properties, only_ctest_knows);
}

std::vector<std::string> labels_of(const Suite& suite) {
  std::vector<std::string> labels = suite.labels;
  labels.push_back(suite.kind);
  if (suite.module != suite.kind) labels.push_back(suite.module);
  return labels;
}

}  // namespace assay::detail
