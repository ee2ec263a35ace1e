#include "ctest_log.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <span>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/outcome/archive.hpp"
#include "assay/supervisor/output.hpp"
#include "assay/system/files.hpp"
#include "assay/system/folder.hpp"
#include "ctest_properties.hpp"

namespace assay::detail {

void fields(Archive& archive, LoggedTest& test) {
  static constexpr std::array<std::string_view, 3> statuses = {"passed", "failed", "skipped"};
  archive.field("name", test.name);
  archive.choice("status", test.status, statuses);
  archive.field("command", test.command);
  archive.field("output", test.output);
  archive.field("duration_ms", test.duration_ms);
  archive.field("logged_ms", test.logged_ms);
}

namespace {

struct KeptLogs {
  /// The files that have been read, each as its path and time.
  std::vector<std::string> seen;
  std::vector<LoggedTest> tests;
};

void fields(Archive& archive, KeptLogs& kept) {
  archive.field("seen", kept.seen);
  archive.field("tests", kept.tests);
}

using LogLines = std::span<const std::string_view>;

// An entry is these lines. The output may hold anything, so the end is read backwards.
//
//     1/7 Test: name             <end of output>
//     Command: "a" "b"           Test time =   0.01 sec
//     ...                        ----------
//     Output:                    Test Passed.            (or a heading and a reason)
//     ----------                 "name" end time: ...
//     (the output)
LoggedTest parse_log_entry(std::string name, LogLines entry) {
  LoggedTest test{.name = std::move(name),
                  .command = std::string(entry[1].substr(entry[1].find(' ') + 1))};
  if (test.command == "\"\"") test.command.clear();
  const auto output = std::ranges::find(entry, "Output:");
  const auto output_end = std::find(entry.rbegin(), entry.rend(), "<end of output>").base() - 1;
  if (output_end - output < 2 || entry.end() - output_end < 4) return test;

  const std::string_view verdict = output_end[3];
  // The log calls a test that never started passed.
  if ((verdict == "Test Passed." || verdict == "Test Pass Reason:") && !test.command.empty()) {
    test.status = Status::passed;
  }
  if (entry.back().starts_with("Skip regular expression found")) test.status = Status::skipped;
  const auto words = split(trim(output_end[1]), ' ');
  if (words.size() > 1) test.duration_ms = 1000 * parse_real(words.end()[-2]).value_or(0);
  KeptOutput kept(test.status == Status::failed ? std::size_t{128} << 10 : 2048);
  kept.add({output[2].data(), output_end->data()});
  test.output = kept.text();
  return test;
}

std::map<std::string, LoggedTest> parse_log(std::string_view log) {
  std::map<std::string, LoggedTest> tests;
  const std::vector<std::string_view> text = lines(log);
  constexpr std::string_view before_name = " Test: ";
  for (auto line = text.begin(); text.end() - line > 2; ++line) {
    const std::size_t at = line->find(before_name);
    if (at == std::string_view::npos || !line[1].starts_with("Command: ")) continue;
    std::string name(line->substr(at + before_name.size()));
    const std::string last_line = fmt::format("\"{}\" end time: ", name);
    const auto end = std::find_if(line, text.end(),
                                  [&](std::string_view one) { return one.starts_with(last_line); });
    if (end == text.end()) break;
    const LoggedTest test = parse_log_entry(std::move(name), {line, end});
    const auto [earlier, is_new] = tests.try_emplace(test.name, test);
    if (!is_new && is_worse(test.status, earlier->second.status)) earlier->second = test;
    line = end;
  }
  return tests;
}

class LogReader {
 public:
  explicit LogReader(const Project& project)
      : project_(project), file_(project.state_dir + "/ctest/results") {
    for (const ListedSuite& listed : project.suites) {
      if (!needs_ctest(listed.suite)) continue;
      for (const TestCase& test : listed.tests) delegated_.insert(test.name);
    }
  }

  std::map<std::string, LoggedTest> read() {
    if (delegated_.empty() && !is_on(value_of(project_.records, "has_foreign_tests"))) return {};
    try {
      if (const auto bytes = os::read_file_if_present(file_)) kept_ = from_binary<KeptLogs>(*bytes);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the logs that remain are read again
    }
    for (LoggedTest& test : kept_.tests) keep(std::move(test));
    for (const std::string& folder : values_of(project_.records, "ctest_folder")) {
      read_folder(folder + "/Testing/Temporary");
    }
    if (present_ != kept_.seen) save();
    return std::move(latest_);
  }

 private:
  /// When the file was written, unless it has been read before.
  std::optional<double> time_if_new(const std::string& path) {
    const auto stamp = os::stamp_of(path);
    if (!stamp) return std::nullopt;
    present_.push_back(fmt::format("{} {}", path, stamp->modified_ns));
    if (std::ranges::count(kept_.seen, present_.back()) > 0) return std::nullopt;
    return static_cast<double>(stamp->modified_ns) / 1e6;
  }

  /// Only this list tells of SKIP_RETURN_CODE. A run that skips nothing leaves an older one there.
  std::set<std::string> skipped_in(const std::string& list, std::optional<double> run_ended_ms) {
    constexpr double same_run_ms = 2000;
    std::set<std::string> names;
    const auto written_ms = time_if_new(list);
    if (!written_ms || !run_ended_ms || *written_ms < *run_ended_ms - same_run_ms) return names;
    const std::string text = os::read_file_if_present(list).value_or("");
    for (const std::string_view line : lines(text)) names.emplace(line.substr(line.find(':') + 1));
    return names;
  }

  void read_folder(const std::string& folder) {
    constexpr std::string_view stem = "LastTest";
    for (const std::string& name : os::list_folder(folder)) {
      // LastTest.log, a dashboard's LastTest_<tag>.log, or either with ".tmp" from a broken run.
      if (!name.starts_with("LastTest.") && !name.starts_with("LastTest_")) continue;
      const std::string path = fmt::format("{}/{}", folder, name);
      const auto logged_ms = time_if_new(path);
      const auto skipped = skipped_in(
          fmt::format("{}/LastTestsDisabled{}", folder, name.substr(stem.size())), logged_ms);
      if (!logged_ms) continue;
      for (auto& [test_name, test] : parse_log(os::read_file_if_present(path).value_or(""))) {
        if (skipped.contains(test_name) && test.command.empty()) continue;
        if (skipped.contains(test_name) && test.status == Status::passed) {
          test.status = Status::skipped;
        }
        test.logged_ms = *logged_ms;
        const bool has_own_outcome = test.command.find("\"--assay_test=") != std::string::npos &&
                                     !delegated_.contains(test_name);
        const bool may_be_a_skip = !name.ends_with(".log") && test.status == Status::passed;
        if (!has_own_outcome && !may_be_a_skip) keep(std::move(test));
      }
    }
  }

  void keep(LoggedTest test) {
    LoggedTest& latest = latest_[test.name];
    if (test.logged_ms >= latest.logged_ms) latest = std::move(test);
  }

  void save() const {
    KeptLogs kept{.seen = present_, .tests = {}};
    for (const auto& [name, test] : latest_) kept.tests.push_back(test);
    try {
      os::publish_file(file_, to_binary(kept));
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): nor can ctest overwrite its log then
    }
  }

  const Project& project_;
  std::string file_;
  std::set<std::string_view> delegated_;
  KeptLogs kept_;
  std::vector<std::string> present_;
  std::map<std::string, LoggedTest> latest_;
};

}  // namespace

bool is_worse(Status status, Status than) {
  return status != than && (status == Status::failed || than == Status::passed);
}

std::map<std::string, LoggedTest> read_ctest_logs(const Project& project) {
  return LogReader(project).read();
}

}  // namespace assay::detail
