#include "ctest_results.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/base/time.hpp"
#include "assay/outcome/archive.hpp"
#include "assay/system/entries.hpp"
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
  archive.field("may_hide_skip", test.may_hide_skip);
}

void fields(Archive& archive, OpenRun& run) {
  archive.field("configuration", run.configuration);
  archive.field("pattern", run.pattern);
  archive.field("started_ms", run.started_ms);
  archive.field("process", run.process);
  archive.field("given_up_ms", run.given_up_ms);
  archive.field("log", run.log);
  archive.field("list_of_skipped", run.list_of_skipped);
  archive.field("shares_list", run.shares_list);
}

void fields(Archive& archive, CTestResults& results) {
  archive.field("tests", results.tests);
  archive.field("open_runs", results.open_runs);
}

namespace {

/// Only this list tells of SKIP_RETURN_CODE. A run that skips nothing leaves an older one there.
std::set<std::string> skipped_by(const OpenRun& run) {
  std::set<std::string> names;
  if (modified_ms(run.list_of_skipped) < run.started_ms) return names;
  const std::string text = os::read_file_if_present(run.list_of_skipped).value_or("");
  for (const std::string_view line : lines(text))
    names.emplace(trim(line.substr(line.find(':') + 1)));
  return names;
}

/// The later run speaks for a test. Logs do not tell which of two runs at once that is.
bool supersedes(const LoggedTest& test, const LoggedTest& other) {
  if (test.since_ms >= other.logged_ms) return true;
  return test.logged_ms > other.since_ms && !is_worse(other.status, test.status);
}

void keep_logged(CTestResults& results, LoggedTest test) {
  const auto place = results.tests.try_emplace(test.name).first;
  std::vector<LoggedTest>& kept = place->second;
  if (const auto other = std::ranges::find(kept, test.command, &LoggedTest::command);
      other != kept.end()) {
    if (!supersedes(test, *other)) return;
    kept.erase(other);
  }
  if (!test.is_redundant) kept.push_back(std::move(test));
  if (kept.empty()) results.tests.erase(place);
}

/// Of a run whose process has gone. False unless it came to its end.
bool read_log(CTestResults& results, const OpenRun& run) {
  if (!os::exists(run.log)) return false;
  const os::FileLock once_it_is_copied(run.log);
  const double logged_ms = modified_ms(run.log);
  std::string log = os::read_file(run.log);
  if (os::is_windows) log = replace_all(log, "\r\n", "\n");
  const std::set<std::string> skipped = skipped_by(run);
  for (LoggedTest& test : parse_ctest_log(log)) {
    if (skipped.contains(test.name)) {
      if (test.command.empty()) continue;  // It is disabled.
      if (test.status == Status::passed) {
        test.status = Status::skipped;
        test.is_redundant = false;
      }
    }
    test.may_hide_skip = run.shares_list && !skipped.empty();
    test.since_ms = run.started_ms;
    test.logged_ms = logged_ms;
    keep_logged(results, std::move(test));
  }
  return is_whole_log(log);
}

bool has_just_gone(const OpenRun& run) {
  if (run.given_up_ms > 0) return false;
  const auto process = os::process_info(run.process);
  // In a new container, the same number may be the caller's by now.
  return !process || process->zombie || run.process == os::process_id() ||
         run.process == os::parent_id();
}

/// Forgets the runs that have come to their end, and gives up those that have broken off.
void settle_open_runs(CTestResults& results) {
  std::vector<OpenRun>& runs = results.open_runs;
  for (auto run = runs.begin(); run != runs.end();) {
    if (has_just_gone(*run)) run->given_up_ms = milliseconds_since_epoch();
    const bool has_ended = run->given_up_ms > 0 && read_log(results, *run);
    if (run->given_up_ms > 0) run->log.clear();
    run = has_ended ? runs.erase(run) : run + 1;
  }
  // Of those given up with one pattern, the last says all.
  std::set<std::pair<std::string, std::string>> later;
  for (std::size_t i = runs.size(); i-- > 0;) {
    if (runs[i].given_up_ms > 0 && !later.emplace(runs[i].configuration, runs[i].pattern).second)
      runs.erase(runs.begin() + static_cast<std::ptrdiff_t>(i));
  }
}

std::string folder_of_own_logs(const Project& project) {
  return project.build_dir + "/.assay/ctest-logs";
}

void keep_log(const os::OpenFile& log, const std::string& path) {
  os::make_folders(os::parent_path(path));
  try {
    os::make_hard_link(log.handle, path);
  } catch (const Error&) {
    // In CMake 3.25 all runs use one name, so one that started at the same moment has removed it.
    os::copy_when_closed(log, path);
  }
}

/// ctest writes "<log>.tmp", with more letters in newer versions, and renames that at its end.
void find_log(const Project& project, OpenRun& run) {
  for (const os::OpenFile& file : files_of_ctest(run.process)) {
    const std::string log = os::file_name(file.path.substr(0, file.path.rfind(".tmp")));
    // A ctest that a test has started has the outer one's log too, which is no longer empty.
    if (!is_ctest_log(log) || os::stamp_of(file.handle).value_or(os::FileStamp()).size > 0)
      continue;
    run.log = fmt::format("{}/{}-{:.0f}", folder_of_own_logs(project), run.process,
                          1000 * run.started_ms);
    run.list_of_skipped =
        os::parent_path(file.path) + "/LastTestsDisabled" + log.substr(log.find_first_of("_."));
    return keep_log(file, run.log);
  }
}

void remove_read_logs(const Project& project, const std::vector<OpenRun>& runs) {
  const std::string folder = folder_of_own_logs(project);
  for (const std::string& name : os::list_folder(folder)) {
    const std::string path = fmt::format("{}/{}", folder, name);
    if (std::ranges::count(runs, path, &OpenRun::log) == 0) os::remove_file(path);
  }
}

CTestResults change_results(const Project& project, FunctionRef<void(CTestResults&)> change) {
  const os::FileLock one_at_a_time(project.build_dir);
  const std::string file = project.build_dir + "/.assay/ctest-results";
  CTestResults results;
  const std::string kept = os::read_file_if_present(file).value_or(to_binary(results));
  try {
    results = from_binary<CTestResults>(kept);
  } catch (const Error&) {
    // What it said of failures is lost, so no earlier pass can be trusted.
    results.open_runs = {{project.configuration, "", milliseconds_since_epoch()}};
  }
  settle_open_runs(results);
  change(results);
  try {
    if (const std::string bytes = to_binary(results); bytes != kept) {
      os::publish_file(file, bytes);
      remove_read_logs(project, results.open_runs);
    }
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
  }
  return results;
}

}  // namespace

std::vector<os::OpenFile> files_of_ctest(int process) {
  if (auto open = os::open_files_of(process)) return std::move(*open);
  const std::string folder = os::real_path("Testing/Temporary");
  std::vector<os::OpenFile> logs;
  for (const std::string& name : os::list_folder(folder)) {
    const std::string path = fmt::format("{}/{}", folder, name);
    if (name.find(".log.tmp") != std::string::npos) logs.push_back({path, path});
  }
  // An older one is of a ctest that was killed.
  std::ranges::sort(logs, std::greater(),
                    [](const os::OpenFile& log) { return modified_ms(log.path); });
  return logs;
}

double modified_ms(const std::string& path) {
  return static_cast<double>(os::stamp_of(path).value_or(os::FileStamp()).modified_ns) / 1e6;
}

CTestResults update_ctest_results(const Project& project) {
  return change_results(project, [](CTestResults&) {});
}

void note_run(const Project& project, const std::string& pattern, int process) {
  change_results(project, [&](CTestResults& results) {
    results.open_runs.push_back(
        {project.configuration, pattern, milliseconds_since_epoch(), process});
    try {
      find_log(project, results.open_runs.back());
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): with no log, it counts as broken off
    }
    OpenRun& own = results.open_runs.back();
    for (OpenRun& other : results.open_runs) {
      if (&other != &own && other.given_up_ms == 0 && other.list_of_skipped == own.list_of_skipped)
        other.shares_list = own.shares_list = true;
    }
  });
}

void call_off_run(const Project& project, int process) {
  change_results(project, [&](CTestResults& results) {
    std::erase_if(results.open_runs, [&](const OpenRun& run) { return run.process == process; });
  });
}

}  // namespace assay::detail
