// An entry is these lines. The output may hold anything, so the end is read backwards.
//
//     (why it did not start)     (the output)
//     1/7 Testing: name          <end of output>
//     1/7 Test: name             Test time =   0.01 sec
//     Command: "a" "b"           ----------
//     ...                        Test Passed.            (or a heading and a reason)
//     Output:                    "name" end time: ...
//     ----------
#include "ctest_log.hpp"

#include <algorithm>
#include <map>
#include <span>

#include "assay/base/format.hpp"
#include "assay/base/pattern.hpp"
#include "assay/base/text.hpp"
#include "assay/supervisor/output.hpp"

namespace assay::detail {
namespace {

using LogLines = std::span<const std::string_view>;

bool holds(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

/// Tells from the last words of a supervisor, or of the `assay run` of a whole executable.
void look_for_outcome(LoggedTest& test, std::string_view output) {
  if (holds(test.command, "\"--for-ctest\"")) {
    static const Pattern totals(R"((?m)^\d+ passed, \d+ failed)");
    test.has_outcome = test.is_redundant = totals.matches(output);
  } else if (is_assays_command(test.command)) {
    const auto says = [&](std::string_view tag) {
      return holds(output, fmt::format("{} {} (", tag, test.name));
    };
    const bool failed = says("[  FAILED  ]");
    const bool passed = !failed && says("[       OK ]");
    const bool skipped = !failed && !passed && says("[  SKIPPED ]");
    test.has_outcome = failed || passed || skipped;
    test.is_redundant =
        test.status == Status::passed ? passed : test.status == Status::skipped && skipped;
  }
}

/// `entry` starts at its "Command:" line.
LoggedTest parse_entry(std::string_view name, std::string_view obstacle, LogLines entry) {
  LoggedTest test{.name = std::string(name),
                  .command = std::string(entry[0].substr(entry[0].find(' ') + 1)),
                  .reason = std::string(obstacle)};
  if (test.command == "\"\"") test.command.clear();
  const auto heading = std::ranges::find(entry, "Output:");
  const auto output_end = std::find(entry.rbegin(), entry.rend(), "<end of output>").base();
  if (output_end - heading < 3 || entry.end() - output_end < 3) return test;
  const std::string_view output(heading[2].data(), output_end[-1].data());

  const std::string_view verdict = output_end[2];
  if (obstacle.empty() && !test.command.empty() &&
      (verdict == "Test Passed." || verdict == "Test Pass Reason:")) {
    const bool skipped = entry.back().starts_with("Skip regular expression found");
    test.status = skipped ? Status::skipped : Status::passed;
  }
  if (verdict == "Test Fail Reason:" && entry.end() - output_end > 3)
    test.reason = output_end[3].substr(0, output_end[3].find(" Regex="));
  const auto words = split(trim(output_end[0]), ' ');
  if (words.size() > 1) test.duration_ms = 1000 * parse_real(words.end()[-2]).value_or(0);
  look_for_outcome(test, output);
  if (test.is_redundant) return test;
  const bool is_only_account = test.status == Status::failed && !test.has_outcome;
  KeptOutput kept(is_only_account ? std::size_t{128} << 10 : 2048);
  kept.add(output);
  test.output = kept.text();
  return test;
}

}  // namespace

bool is_assays_command(std::string_view command) {
  return holds(command, R"("--assay_test=)") || holds(command, R"("supervise" "--suite")") ||
         holds(command, R"("--for-ctest")");
}

bool is_ctest_log(std::string_view name) {
  return name == "LastTest.log" ||
         (name.ends_with(".log") &&
          (name.starts_with("LastTest_") || name.starts_with("LastDynamicAnalysis_")));
}

bool is_whole_log(std::string_view log) {
  const std::size_t end = log.rfind("\nEnd testing: ");
  return end != std::string_view::npos && !holds(log.substr(end), "<end of output>");
}

std::vector<LoggedTest> parse_ctest_log(std::string_view log) {
  constexpr std::string_view before_name = " Test: ";
  constexpr std::ptrdiff_t lines_above = 2;
  struct Earlier {
    std::size_t index;
    std::string_view numbered;
  };
  std::map<std::pair<std::string_view, bool>, Earlier> by_name;
  std::vector<LoggedTest> tests;
  const std::vector<std::string_view> text = lines(log);
  if (std::ssize(text) <= lines_above) return tests;
  for (auto line = text.begin() + lines_above; text.end() - line > 2; ++line) {
    const std::size_t at = line->find(before_name);
    if (at == std::string_view::npos || !line[1].starts_with("Command: ")) continue;
    const std::string_view name = line->substr(at + before_name.size());
    const std::string last_line = fmt::format("\"{}\" end time: ", name);
    const auto end = std::find_if(line + 2, text.end(),
                                  [&](std::string_view one) { return one.starts_with(last_line); });
    if (end == text.end()) break;
    const std::string_view above = line[-lines_above];
    LoggedTest test = parse_entry(name, above.starts_with("-----") ? "" : above, {line + 1, end});
    const auto [earlier, is_new] =
        by_name.try_emplace({name, is_assays_command(test.command)}, Earlier{tests.size(), *line});
    if (is_new) {
      tests.push_back(std::move(test));
    } else if (LoggedTest& other = tests[earlier->second.index];
               earlier->second.numbered == *line || is_worse(test.status, other.status)) {
      other = std::move(test);
      earlier->second.numbered = *line;
    }
    line = end;
  }
  return tests;
}

bool is_worse(Status status, Status than) {
  return status != than && (status == Status::failed || than == Status::passed);
}

}  // namespace assay::detail
