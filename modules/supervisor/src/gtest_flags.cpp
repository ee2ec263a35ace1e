#include "assay/supervisor/gtest_flags.hpp"

#include <algorithm>

#include "assay/system/process.hpp"

namespace assay::detail {
namespace {

std::string filter_for(std::string name) {
  std::ranges::replace_if(
      name, [](char c) { return c == '-' || c == ':' || c == '*'; }, '?');
  return name;
}

}  // namespace

std::vector<std::string> gtest_flags(const Request& request) {
  if (request.test.empty()) return {"--gtest_list_tests"};
  std::vector<std::string> flags = {"--gtest_filter=" + filter_for(request.test)};
  if (!request.xml_file.empty()) flags.push_back("--gtest_output=xml:" + request.xml_file);
  return flags;
}

std::vector<std::string> gtest_variables(const Request& request) {
  if (os::can_fork() || request.test.empty()) return {};
  return {"GTEST_FILTER=" + filter_for(request.test)};
}

}  // namespace assay::detail
