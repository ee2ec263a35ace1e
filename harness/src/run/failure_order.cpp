#include "failure_order.hpp"

#include <algorithm>
#include <cctype>

#include "../project/ctest_properties.hpp"
#include "assay/base/text.hpp"
#include "assay/system/entries.hpp"
#include "assay/system/files.hpp"

namespace assay::detail {
namespace {

/// So that word_list.cpp is found in word_list_test.cpp, and in WordList.Sorts.
std::string bare_letters(std::string_view text) {
  std::string letters;
  for (const char unit : text) {
    if (unit != '_' && unit != '-')
      letters += static_cast<char>(std::tolower(static_cast<unsigned char>(unit)));
  }
  return letters;
}

}  // namespace

FailureOrder::FailureOrder(const Project& project, const History& history,
                           const std::vector<std::string>& saved)
    : history_(history), stored_(project) {
  for (const std::string& path : saved) {
    const std::string name = os::file_name(path);
    if (std::string stem = bare_letters(name.substr(0, name.find('.'))); !stem.empty())
      saved_stems_.push_back(std::move(stem));
  }
}

double FailureOrder::chance_of(const SelectedTest& test) {
  const auto [is_rebuilt, is_new] = is_rebuilt_.try_emplace(test.suite);
  if (is_new) is_rebuilt->second = stored_.current(test).status == Status::stale;
  const std::string names = bare_letters(test.test->name + " " + os::file_name(test.test->file));
  const bool is_named_alike = std::ranges::any_of(
      saved_stems_, [&](const std::string& stem) { return names.find(stem) != std::string::npos; });
  return (is_named_alike ? 1 : 0.2) * (is_rebuilt->second ? 1 : 0.2);
}

double FailureOrder::priority_of(const SelectedTest& test) {
  constexpr double least_ms = 5;
  constexpr double unknown_ms = 20;
  const double cost_ms = 1000 * parse_real(property_of(test, "COST")).value_or(0);
  const bool has_run = os::exists(test.suite->suite.outcome_file(test.test->name));
  const double ms =
      std::max({history_.duration_ms(test.test->name), cost_ms, has_run ? least_ms : unknown_ms});
  return history_.has_failed(test.test->name) ? 2 + 1 / ms : 1 + chance_of(test) / ms;
}

}  // namespace assay::detail
