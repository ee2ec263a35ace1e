#include "nothing_ran.hpp"

#include <algorithm>

#include "assay/base/pattern.hpp"
#include "assay/system/files.hpp"

namespace assay::detail {
namespace {

/// What follows `start` in a word of the command.
std::optional<std::string> option_of(const TestCase& test, std::string_view start) {
  for (const std::string& word : test.command) {
    if (word.starts_with(start)) return word.substr(start.size());
  }
  return std::nullopt;
}

bool doctest_ran_nothing(const TestCase& test, const std::string& output) {
  if (!option_of(test, "--test-case=") && !option_of(test, "-tc=")) return false;
  static const Pattern no_cases(R"(\[doctest\] (?:\e\[[0-9;]*m)*test cases: +0 \|)");
  if (no_cases.matches(output)) return true;
  // With JUNIT_OUTPUT_DIR its report goes to a file, which is named within a word.
  static const Pattern up_to_file("^.*--out=");
  const auto word = std::ranges::find_if(
      test.command, [](const std::string& one) { return up_to_file.matches(one); });
  if (word == test.command.end()) return false;
  const std::string report =
      os::read_file_if_present(os::absolute_path(up_to_file.replace(*word, ""),
                                                 value_of(test.properties, "WORKING_DIRECTORY")))
          .value_or("");
  return no_cases.matches(report) || (report.find("<testsuite") != std::string::npos &&
                                      report.find("<testcase") == std::string::npos);
}

}  // namespace

void fail_if_nothing_ran(Outcome& outcome, const TestCase& test) {
  if (outcome.status != Status::passed || test.command.size() < 2 ||
      is_on(value_of(test.properties, "WILL_FAIL")) ||
      !value_of(test.properties, "PASS_REGULAR_EXPRESSION").empty())
    return;
  const auto says = [&](std::string_view text) {
    return outcome.output.find(text) != std::string::npos;
  };
  if ((says("No test cases matched") && says("No tests ran")) ||
      (option_of(test, "--gtest_filter=") && says("] Running 0 tests from 0 test ")) ||
      doctest_ran_nothing(test, outcome.output)) {
    fail_outcome(outcome, "the test did not run: its program has no enabled case of this name");
  }
}

}  // namespace assay::detail
