#include "ctest_results.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/base/time.hpp"
#include "assay/outcome/archive.hpp"
#include "assay/system/files.hpp"
#include "assay/system/folder.hpp"
#include "assay/system/process_tree.hpp"

namespace assay::detail {

void fields(Archive& archive, LoggedTest& test) {
  static constexpr std::array<std::string_view, 3> statuses = {"passed", "failed", "skipped"};
  archive.choice("status", test.status, statuses);
  archive.field("command", test.command);
  archive.field("reason", test.reason);
  archive.field("output", test.output);
  archive.field("duration_ms", test.duration_ms);
  archive.field("since_ms", test.since_ms);
  archive.field("logged_ms", test.logged_ms);
  archive.field("has_outcome", test.has_outcome);
}

void fields(Archive& archive, OpenRun& run) {
  archive.field("configuration", run.configuration);
  archive.field("pattern", run.pattern);
  archive.field("started_ms", run.started_ms);
  archive.field("process", run.process);
  archive.field("given_up_ms", run.given_up_ms);
}

void fields(Archive& archive, CTestResults& results) {
  archive.field("tests", results.tests);
  archive.field("open_runs", results.open_runs);
  archive.field("seen", results.seen);
}

namespace {

class LogReader {
 public:
  explicit LogReader(CTestResults& results)
      : results_(results), seen_(results.seen.begin(), results.seen.end()) {
    results.seen.clear();
  }

  void read_folder(const std::string& folder) {
    for (const std::string& name : os::list_folder(folder)) {
      // A dashboard's logs have its tag in their names. One that is being written ends in ".tmp".
      const bool is_log = name == "LastTest.log" || name.starts_with("LastTest_") ||
                          name.starts_with("LastDynamicAnalysis_");
      if (!is_log || !name.ends_with(".log")) continue;
      const std::string ending = name.substr(name.find_first_of("_."));
      read_log(fmt::format("{}/{}", folder, name), folder + "/LastTestsDisabled" + ending);
    }
  }

  bool saw_a_run_end = false;

 private:
  /// When the file was written, unless it has been read before.
  std::optional<double> time_if_new(const std::string& path) {
    const auto stamp = os::stamp_of(path);
    if (!stamp) return std::nullopt;
    results_.seen.push_back(fmt::format("{} {}", path, stamp->modified_ns));
    if (seen_.contains(results_.seen.back())) return std::nullopt;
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

  void read_log(const std::string& path, const std::string& list_of_skipped) {
    const auto logged_ms = time_if_new(path);
    const std::set<std::string> skipped = skipped_in(list_of_skipped, logged_ms);
    if (!logged_ms) return;
    const std::string log = os::read_file_if_present(path).value_or("");
    // A ctest that stops at an error in its scripts leaves an empty one.
    saw_a_run_end = saw_a_run_end || !log.empty();
    for (LoggedTest& test : parse_ctest_log(log)) {
      if (skipped.contains(test.name)) {
        if (test.command.empty()) continue;  // It is disabled.
        if (test.status == Status::passed) {
          test.status = Status::skipped;
          test.is_redundant = false;
        }
      }
      test.logged_ms = *logged_ms;
      const bool is_noted =
          !results_.open_runs.empty() && results_.open_runs.back().given_up_ms == 0;
      test.since_ms = is_noted ? results_.open_runs.back().started_ms : *logged_ms;
      keep(std::move(test));
    }
  }

  void keep(LoggedTest test) {
    const auto place = results_.tests.try_emplace(test.name).first;
    std::vector<LoggedTest>& kept = place->second;
    std::erase_if(kept, [&](const LoggedTest& other) {
      return other.command == test.command && other.logged_ms <= test.logged_ms;
    });
    if (!test.is_redundant) kept.push_back(std::move(test));
    if (kept.empty()) results_.tests.erase(place);
  }

  CTestResults& results_;
  std::set<std::string> seen_;
};

/// Forgets the runs that have ended with a log, and gives up those that have ended without.
void settle_open_runs(std::vector<OpenRun>& runs, bool one_has_ended) {
  const auto has_just_gone = [](const OpenRun& run) {
    if (run.given_up_ms > 0) return false;
    const auto process = os::process_info(run.process);
    // In a new container, the same number may be the caller's by now.
    return !process || process->zombie || run.process == os::process_id() ||
           run.process == os::parent_id();
  };
  if (one_has_ended) std::erase_if(runs, has_just_gone);
  for (OpenRun& run : runs) {
    if (has_just_gone(run)) run.given_up_ms = milliseconds_since_epoch();
  }
  // Of those given up with one pattern, the last says all.
  std::set<std::pair<std::string, std::string>> later;
  for (std::size_t i = runs.size(); i-- > 0;) {
    if (runs[i].given_up_ms > 0 && !later.emplace(runs[i].configuration, runs[i].pattern).second)
      runs.erase(runs.begin() + static_cast<std::ptrdiff_t>(i));
  }
}

CTestResults change_results(const Project& project, FunctionRef<void(CTestResults&)> change) {
  const os::FileLock one_at_a_time(project.build_dir);
  const std::string file = project.build_dir + "/.assay/ctest-results";
  CTestResults results;
  const std::string kept = os::read_file_if_present(file).value_or(to_binary(results));
  try {
    results = from_binary<CTestResults>(kept);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the logs that remain are read again
  }
  LogReader reader(results);
  for (const std::string& folder : values_of(project.records, "ctest_folder")) {
    reader.read_folder(folder + "/Testing/Temporary");
  }
  settle_open_runs(results.open_runs, reader.saw_a_run_end);
  change(results);
  try {
    if (const std::string bytes = to_binary(results); bytes != kept) os::publish_file(file, bytes);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
  }
  return results;
}

}  // namespace

CTestResults update_ctest_results(const Project& project) {
  return change_results(project, [](CTestResults&) {});
}

void note_run(const Project& project, const std::string& pattern, int process) {
  change_results(project, [&](CTestResults& results) {
    results.open_runs.push_back(
        {project.configuration, pattern, milliseconds_since_epoch(), process});
  });
}

void call_off_run(const Project& project, int process) {
  change_results(project, [&](CTestResults& results) {
    std::erase_if(results.open_runs, [&](const OpenRun& run) { return run.process == process; });
  });
}

}  // namespace assay::detail
