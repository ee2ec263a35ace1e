#include "delegated.hpp"

#include <algorithm>
#include <array>
#include <pugixml.hpp>
#include <thread>

#include "../project/ctest_log.hpp"
#include "../project/ctest_properties.hpp"
#include "../project/foreign.hpp"
#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/outcome/combine.hpp"
#include "assay/supervisor/output.hpp"
#include "assay/supervisor/sandbox.hpp"
#include "assay/system/files.hpp"
#include "assay/system/process_tree.hpp"
#include "stored_outcomes.hpp"

namespace assay::detail {
namespace {

struct CTestResult {
  Status status = Status::failed;
  std::string reason;
  double duration_ms = 0;
  std::string output;
};

/// Tests may share a name; then all have the worst result.
std::map<std::string, CTestResult> read_junit_results(const std::string& junit_file) {
  std::map<std::string, CTestResult> results;
  pugi::xml_document document;
  document.load_file(junit_file.c_str());
  for (const pugi::xml_node test : document.child("testsuite").children("testcase")) {
    CTestResult result{.duration_ms = 1000 * test.attribute("time").as_double(),
                       .output = test.child_value("system-out")};
    const std::string_view status = test.attribute("status").value();
    result.reason = (test.child("skipped") ? test.child("skipped") : test.child("failure"))
                        .attribute("message")
                        .value();
    if (status == "run") result.status = Status::passed;
    // A test that could not start, or whose fixture failed, is "skipped" here too, but has failed.
    if (status == "notrun" && result.reason.starts_with("SKIP_")) result.status = Status::skipped;
    if (result.reason == "Failed") result.reason.clear();
    const auto [earlier, is_new] = results.try_emplace(test.attribute("name").value(), result);
    if (!is_new && is_worse(result.status, earlier->second.status)) earlier->second = result;
  }
  return results;
}

/// The JUnit file of CMake 4 has none for a regular expression.
void add_logged_reasons(std::map<std::string, CTestResult>& results, const std::string& folder) {
  const auto lacks_reason = [](const auto& one) {
    return one.second.status == Status::failed && one.second.reason.empty();
  };
  if (std::ranges::none_of(results, lacks_reason)) return;
  const auto log = os::read_file_if_present(folder + "/Testing/Temporary/LastTest.log");
  for (const LoggedTest& logged : parse_ctest_log(log.value_or(""))) {
    const auto found = results.find(logged.name);
    if (found != results.end() && lacks_reason(*found)) found->second.reason = logged.reason;
  }
}

/// Lets ctest's tests clean up, then ends those that take too long over it.
void stop_ctest(os::Child& ctest) {
  // Held still, so that it starts no other test in their place.
  ctest.signal(SIGSTOP);
  std::vector<os::ProcessInfo> processes = os::descendants(ctest.id());
  for (const os::ProcessInfo& process : processes) {
    if (process.parent == ctest.id()) os::send_signal(process.id, SIGTERM);
  }
  const auto wait_for_them = [&] {
    const auto until = Clock::now() + std::chrono::seconds(2);
    while (Clock::now() < until &&
           !std::ranges::all_of(os::descendants(ctest.id()), &os::ProcessInfo::zombie)) {
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
  };
  wait_for_them();
  // Those whose parent has ended meanwhile are no longer below ctest.
  std::ranges::move(os::descendants(ctest.id()), std::back_inserter(processes));
  for (const os::ProcessInfo& process : processes) os::send_signal(process.id, SIGKILL);
  wait_for_them();
  ctest.signal(SIGKILL);
  ctest.wait();
}

struct CTestRun {
  std::map<std::string, CTestResult> results;
  std::string errors;
};

CTestRun call_ctest(RunContext& context, const std::vector<std::size_t>& chosen,
                    std::uint64_t seed) {
  const os::TemporaryFolder folder(sandbox_root());
  std::vector<int> numbers;
  numbers.reserve(chosen.size());
  for (const std::size_t test : chosen) numbers.push_back(context.tests[test].test->ctest_number);
  os::Spawn how = ctest_for(context.project, numbers, folder.path());
  how.arguments.insert(how.arguments.end(), {"-j", std::to_string(context.pool.size()),
                                             "--output-junit", folder.path() + "/results.xml"});
  if (context.options.fail_fast) how.arguments.emplace_back("--stop-on-failure");
  if (const auto seconds = context.options.timeout_seconds) {
    how.arguments.insert(how.arguments.end(), {"--timeout", fmt::format("{}", *seconds)});
  }
  if (context.options.no_capture) how.arguments.emplace_back("-V");
  how.environment.push_back(fmt::format("ASSAY_SEED={}", seed));
  // Ctrl-C must not reach it first: its tests would then be nobody's descendants.
  how.own_group = true;
  const os::Pipe errors = os::make_pipe();
  os::set_blocking(errors.read.get(), false);
  how.output = context.options.no_capture ? os::standard_errors : os::Spawn::null;
  how.errors = errors.write.get();

  os::Child ctest = os::spawn(how);
  context.observer.job_started(1, fmt::format("ctest, with {}", counted(chosen.size(), "test")));
  KeptOutput said(4096);
  for (bool ended = false; !ended;) {
    context.pool.wait(std::chrono::milliseconds(2));
    context.observer.tick();
    if (context.pool.interrupted()) stop_ctest(ctest);
    ended = ctest.poll().has_value();
    std::array<char, 4096> buffer{};
    while (const std::size_t count = os::read_some(errors.read.get(), buffer).value_or(0)) {
      said.add({buffer.data(), count});
    }
  }
  context.observer.job_finished(1);
  CTestRun run{read_junit_results(folder.path() + "/results.xml"), said.text()};
  add_logged_reasons(run.results, how.folder);
  return run;
}

/// ctest adds the fixtures of the chosen tests, and fails when one of them does.
void count_in_fixtures(CTestRun& run, const RunContext& context,
                       const std::vector<std::size_t>& chosen) {
  std::set<std::string_view> names;
  for (const std::size_t test : chosen) names.insert(context.tests[test].test->name);
  for (const auto& [fixture, result] : run.results) {
    if (result.status != Status::failed || names.contains(fixture)) continue;
    context.observer.notice(fmt::format("the fixture {} failed\n{}", fixture, result.output));
    const auto is_failure = [&](const auto& one) {
      return names.contains(one.first) && one.second.status == Status::failed;
    };
    if (std::ranges::any_of(run.results, is_failure)) continue;
    // No test shows it, so it was a clean-up. CTest does not say whose.
    for (auto& [name, other] : run.results) {
      if (!names.contains(name)) continue;
      other.status = Status::failed;
      other.reason = fmt::format("the fixture {} failed", fixture);
      break;
    }
  }
}

Outcome outcome_from_ctest(const SelectedTest& test, const CTestResult& result, double started_ms) {
  // One of Assay's own tests has left an outcome, with more in it than CTest knows.
  std::optional<Outcome> outcome =
      is_foreign(test.suite->suite) ? std::nullopt : read_outcome(test);
  if (!outcome || outcome->started_ms < started_ms) {
    outcome = unrun_outcome(test, Status::passed);
    outcome->started_ms = started_ms;
    outcome->duration_ms = result.duration_ms;
    outcome->output = result.output;
  }
  take_ctest_verdict(*outcome, test.suite->suite, result.status, result.reason);
  return std::move(*outcome);
}

/// Where the test's outcome goes, and how to run it again.
Assignment assignment_of(const SelectedTest& test, const Project& project) {
  return {.place = {test.test->name, test.test->file, test.test->line},
          .rerun = rerun_command(project)};
}

/// One attempt at each test. Nothing for one that the end of the run kept from a verdict.
std::vector<std::optional<Outcome>> attempt_with_ctest(RunContext& context,
                                                       const std::vector<std::size_t>& chosen,
                                                       std::uint64_t seed) {
  const double started_ms = milliseconds_since_epoch();
  CTestRun run = call_ctest(context, chosen, seed);
  count_in_fixtures(run, context, chosen);
  const CTestResult no_result{.reason = "it gave no result", .output = run.errors};
  std::vector<std::optional<Outcome>> outcomes;
  for (const std::size_t index : chosen) {
    const SelectedTest& test = context.tests[index];
    const Assignment assignment = assignment_of(test, context.project);
    const auto result = run.results.find(test.test->name);
    std::optional<Outcome>& outcome = outcomes.emplace_back();
    if (result != run.results.end() || !(context.pool.interrupted() || context.options.fail_fast)) {
      outcome = outcome_from_ctest(test, result != run.results.end() ? result->second : no_result,
                                   started_ms);
      add_rerun(*outcome, assignment);
    } else if (context.pool.interrupted()) {
      // It may have been ended midway, and an earlier outcome must not stand for that.
      Outcome ended = unrun_outcome(test, Status::stale, "its last run was interrupted");
      ended.started_ms = started_ms;
      save_outcome(ended, test.suite->suite, assignment);
    }
  }
  return outcomes;
}

}  // namespace

void run_with_ctest(RunContext& context, std::vector<std::size_t> chosen, std::uint64_t seed,
                    Finish finish) {
  if (chosen.empty()) return;
  if (!context.options.wrapper.empty()) {
    context.observer.notice(fmt::format("--wrapper does not reach the {} that CTest runs",
                                        counted(chosen.size(), "test")));
  }
  // A ctest that broke off is given up now, or it would count as later than this run.
  update_ctest_results(context.project);
  std::map<std::size_t, std::vector<Outcome>> failed;
  while (!chosen.empty()) {
    std::vector<std::optional<Outcome>> outcomes = attempt_with_ctest(context, chosen, seed);
    std::vector<std::size_t> again;
    for (std::size_t i = 0; i < chosen.size(); ++i) {
      const SelectedTest& test = context.tests[chosen[i]];
      std::vector<Outcome>& earlier = failed[chosen[i]];
      if (!outcomes[i] && earlier.empty()) continue;
      Outcome outcome = std::move(outcomes[i]).value_or(unrun_outcome(test, Status::stale));
      if (outcome.status == Status::failed && !context.pool.interrupted() &&
          earlier.size() < context.options.retries.value_or(0)) {
        earlier.push_back(std::move(outcome));
        again.push_back(chosen[i]);
        continue;
      }
      outcome = with_attempts(std::move(outcome), std::move(earlier));
      save_outcome(outcome, test.suite->suite, assignment_of(test, context.project));
      finish(chosen[i], std::move(outcome));
    }
    chosen = std::move(again);
  }
}

}  // namespace assay::detail
