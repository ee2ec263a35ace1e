#include "assay/supervisor/gtest_flags.hpp"

#include <algorithm>

namespace assay::detail {
namespace {

std::string filter_for(std::string name) {
  std::ranges::replace_if(
      name, [](char c) { return c == '-' || c == ':' || c == '*'; }, '?');
  // Windows gives a main its arguments in another encoding.
  const auto is_wide = [](char c) { return static_cast<unsigned char>(c) > 0x7f; };
  name.erase(std::unique(name.begin(), name.end(),
                         [&](char a, char b) { return is_wide(a) && is_wide(b); }),
             name.end());
  std::ranges::replace_if(name, is_wide, '*');
  return name;
}

}  // namespace

std::vector<std::string> gtest_flags(const Request& request) {
  if (request.test.empty()) return {"--gtest_list_tests"};
  std::vector<std::string> flags = {"--gtest_filter=" + filter_for(request.test)};
  if (!request.xml_file.empty()) flags.push_back("--gtest_output=xml:" + request.xml_file);
  return flags;
}

std::vector<std::string> gtest_variables(const Request& request, bool is_portable) {
  if (!is_portable || request.test.empty()) return {};
  return {"GTEST_FILTER=" + filter_for(request.test)};
}

}  // namespace assay::detail
