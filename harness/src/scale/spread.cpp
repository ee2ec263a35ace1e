#include "spread.hpp"

#include <algorithm>
#include <iterator>
#include <set>

#include "../project/ctest_properties.hpp"
#include "../run/fixtures.hpp"
#include "../run/round.hpp"
#include "../run/stored_outcomes.hpp"
#include "assay/base/format.hpp"
#include "assay/harness/reporting.hpp"
#include "assay/supervisor/assignment.hpp"
#include "assay/supervisor/seed.hpp"
#include "assay/system/environment.hpp"
#include "hosts.hpp"
#include "inputs.hpp"
#include "name_list.hpp"
#include "pack.hpp"
#include "split.hpp"

namespace assay::detail {
namespace {

RunReport run_shard(const Project& project, const std::vector<SelectedTest>& tests,
                    const SpreadOptions& spread, const std::string& levels,
                    FunctionRef<RunReport(const std::vector<SelectedTest>&)> run) {
  const ShardNumber number = parse_shard(spread.shard);
  const std::vector<std::string_view> names = names_of(tests);
  std::vector<int> shards = split_evenly(
      names, number.count,
      spread.times_file.empty() ? RecordedTimes() : times_in(read_report(spread.times_file)));
  keep_tied_tests_together(tests, shards);
  ShardRecord record{number.index, number.count, build_hash(project),
                     split_hash(names, shards) + levels};
  std::vector<SelectedTest> own;
  for (std::size_t i = 0; i < tests.size(); ++i) {
    if (shards[i] != number.index) continue;
    own.push_back(tests[i]);
    record.assigned.emplace_back(names[i]);
  }
  RunReport report = run(own);
  report.shard = std::move(record);
  return report;
}

std::vector<std::string> remote_arguments(const RunOptions& options, const std::string& levels) {
  std::vector<std::string> words;
  const auto add_value = [&](std::string_view name, const auto& value) {
    if (value) words.push_back(fmt::format("--{}={}", name, *value));
  };
  add_value("jobs", options.jobs);
  add_value("seed", options.seed);
  add_value("timeout", options.timeout_seconds);
  add_value("retries", options.retries);
  add_value("repeat", options.repeat);
  add_value("copies", options.copies);
  if (options.fail_fast) words.emplace_back("--fail-fast");
  if (options.fresh) words.emplace_back("--fresh");
  if (options.verbose) words.emplace_back("--verbose");
  if (!options.wrapper.empty()) words.push_back("--wrapper=" + options.wrapper);
  if (!levels.empty()) words.push_back("--run=" + levels);
  return words;
}

RecordedTimes last_times(const std::vector<SelectedTest>& tests) {
  RecordedTimes times;
  for (const SelectedTest& test : tests) {
    if (const auto outcome = read_outcome(test)) add_time(times, *outcome);
  }
  return times;
}

/// Keeps an outcome from a host as if the test had run here, for --failed and `assay report`.
void adopt(Outcome& outcome, const SelectedTest& test, const Project& project,
           const std::string& levels) {
  if (outcome.status == Status::stale || outcome.status == Status::disabled) return;
  for_each_within(outcome, [](Outcome& part) { part.rerun.clear(); });
  Assignment local{.place = {test.test->name}, .rerun = rerun_command(project)};
  if (!levels.empty()) local.request.levels = {levels};
  save_outcome(outcome, test.suite->suite, local);
}

RunReport run_with_hosts(const Project& project, const std::vector<SelectedTest>& tests,
                         const SpreadOptions& spread, RunOptions options, const std::string& levels,
                         RunObserver& observer) {
  if (!options.seed)
    options.seed = given_seed(os::get_variable("ASSAY_SEED")).value_or(pick_seed());
  std::vector<SelectedTest> away;
  std::vector<SelectedTest> here;
  // What a test of CTest's reads is a guess, which only `assay pack` leaves the user to check.
  std::set<std::string> waited_for;
  for (const SelectedTest& test : tests)
    std::ranges::move(items_of(test, "DEPENDS"), std::inserter(waited_for, waited_for.end()));
  for (const SelectedTest& test : tests) {
    const bool stays = is_foreign(test.suite->suite) || is_tied(test) || test.test->disabled ||
                       waited_for.contains(test.test->name);
    (stays ? here : away).push_back(test);
  }

  RunReport report;
  if (!away.empty()) {
    const RemoteRun remote{
        read_list(spread.hosts_file), remote_arguments(options, levels),
        spread.times_file.empty() ? last_times(away) : times_in(read_report(spread.times_file))};
    report = run_on_hosts(project, away, remote, observer);
    for (std::size_t i = 0; i < away.size(); ++i) adopt(report.tests[i], away[i], project, levels);
  }
  if (report.interrupted) {
    for (const SelectedTest& test : here)
      report.tests.push_back(
          unrun_outcome(test, Status::stale, "not run: the run was interrupted"));
  } else if (!here.empty()) {
    RunObserver silent;
    const bool idle = std::ranges::all_of(here, &TestCase::disabled, &SelectedTest::test);
    RunReport rest = run_tests(project, here, options, levels, idle ? silent : observer);
    std::ranges::move(rest.tests, std::back_inserter(report.tests));
    report.duration_ms += rest.duration_ms;
    report.interrupted = rest.interrupted;
    report.added = rest.added;
  }
  return report;
}

}  // namespace

void add_options(std::vector<Option>& options, SpreadOptions& spread) {
  options.insert(
      options.end(),
      {{"--tests-from", "FILE", "Only the tests that this file names, one a line",
        &spread.tests_file},
       {"--shard", "K/N", "Only the Kth of N parts of the tests, for `assay merge`", &spread.shard},
       {"--hosts", "FILE", "Run the tests on the ssh logins in this file", &spread.hosts_file},
       {"--times", "FILE", "Even out the shards by the times in this --json report",
        &spread.times_file}});
}

void check_spread(const SpreadOptions& spread, const RunOptions& run) {
  if (!spread.shard.empty()) parse_shard(spread.shard);
  if (spread.hosts_file.empty()) {
    if (!spread.times_file.empty() && spread.shard.empty())
      throw Error("--times is for --shard or --hosts; give one of them too");
    return;
  }
  if (run.no_capture || run.until_fail)
    throw Error("--hosts cannot go with --no-capture or --until-fail");
  if (read_list(spread.hosts_file).empty()) {
    throw error("{} names no host; write one ssh login a line, such as alice@builder",
                spread.hosts_file);
  }
}

void keep_named_tests(std::vector<SelectedTest>& tests, const Project& project,
                      const std::string& file) {
  const std::vector<std::string> names = read_list(file);
  const std::set<std::string_view> wanted(names.begin(), names.end());
  std::set<std::string_view> unknown = wanted;
  for (const ListedSuite& suite : project.suites) {
    for (const TestCase& test : suite.tests) unknown.erase(test.name);
  }
  if (!unknown.empty()) {
    throw error(
        "{} names \"{}\", but there is no such test; `assay list` shows those that there are", file,
        *unknown.begin());
  }
  std::erase_if(tests, [&](const SelectedTest& test) { return !wanted.contains(test.test->name); });
}

RunReport run_spread(const Project& project, const std::vector<SelectedTest>& tests,
                     const SpreadOptions& spread, const RunOptions& options,
                     const std::string& levels, RunObserver& observer) {
  const auto run = [&](const std::vector<SelectedTest>& some) {
    return spread.hosts_file.empty()
               ? run_tests(project, some, options, levels, observer)
               : run_with_hosts(project, some, spread, options, levels, observer);
  };
  RunReport report =
      spread.shard.empty() ? run(tests) : run_shard(project, tests, spread, levels, run);
  restore_source_paths(report, project);
  return report;
}

}  // namespace assay::detail
