#include "delegated.hpp"

#include <pugixml.hpp>

#include "../project/foreign.hpp"
#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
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
std::map<std::string, CTestResult> read_ctest_results(const std::string& junit_file) {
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
    if (result.reason.empty()) result.reason = "see its output";
    const auto [earlier, is_new] = results.try_emplace(test.attribute("name").value(), result);
    if (!is_new && result.status == Status::failed) earlier->second = result;
  }
  return results;
}

std::map<std::string, CTestResult> call_ctest(RunContext& context,
                                              const std::vector<std::size_t>& chosen,
                                              std::uint64_t seed) {
  const os::TemporaryFolder folder(sandbox_root());
  std::string numbers = "0,0,1";
  for (const std::size_t test : chosen)
    numbers += fmt::format(",{}", context.tests[test].test->ctest_number);
  os::publish_file(folder.path() + "/numbers", numbers + "\n");
  os::Spawn how = delegated_ctest(context.project, context.project.build_dir);
  how.arguments.insert(how.arguments.end(),
                       {"-I", folder.path() + "/numbers", "-j", std::to_string(context.pool.size()),
                        "--output-junit", folder.path() + "/results.xml"});
  if (context.options.fail_fast) how.arguments.emplace_back("--stop-on-failure");
  if (const auto seconds = context.options.timeout_seconds) {
    how.arguments.insert(how.arguments.end(), {"--timeout", fmt::format("{}", *seconds)});
  }
  how.environment.push_back(fmt::format("ASSAY_SEED={}", seed));
  how.output = how.errors = os::Spawn::null;
  if (context.options.no_capture) {
    how.arguments.emplace_back("-V");
    how.output = how.errors = os::standard_errors;
  }
  os::Child ctest = os::spawn(how);
  context.observer.job_started(1, fmt::format("ctest, with {}", counted(chosen.size(), "test")));
  while (!ctest.poll()) {
    context.pool.wait(std::chrono::milliseconds(2));
    context.observer.tick();
    if (!context.pool.interrupted()) continue;
    for (const os::ProcessInfo& process : os::descendants(ctest.id()))
      os::send_signal(process.id, SIGTERM);
    ctest.signal(SIGTERM);
  }
  context.observer.job_finished(1);
  return read_ctest_results(folder.path() + "/results.xml");
}

Outcome outcome_from_ctest(const SelectedTest& test, const CTestResult& result, double started_ms,
                           const Project& project) {
  // One of Assay's own tests has left an outcome, with more in it than CTest knows.
  const bool is_foreign = test.suite->suite.kind == "ctest";
  std::optional<Outcome> outcome = is_foreign ? std::nullopt : read_outcome(test);
  if (!outcome || outcome->started_ms < started_ms) {
    outcome = unrun_outcome(test, Status::passed);
    outcome->started_ms = started_ms;
    outcome->duration_ms = result.duration_ms;
    outcome->output = result.output;
  }
  take_ctest_verdict(*outcome, result.status, result.reason);
  add_rerun(*outcome, {.place = {test.test->name}, .rerun = rerun_command(project)});
  return std::move(*outcome);
}

}  // namespace

void run_with_ctest(RunContext& context, std::vector<std::size_t> chosen, std::uint64_t seed,
                    Finish finish) {
  std::map<std::size_t, std::vector<Outcome>> attempts;
  for (std::uint64_t retries = context.options.retries.value_or(0); !chosen.empty(); --retries) {
    const double started_ms = milliseconds_in(std::chrono::system_clock::now().time_since_epoch());
    const auto results = call_ctest(context, chosen, seed);
    std::vector<std::size_t> again;
    for (const std::size_t index : chosen) {
      const SelectedTest& test = context.tests[index];
      const auto result = results.find(test.test->name);
      const bool was_cut_short = context.pool.interrupted() || context.options.fail_fast;
      if (result == results.end() && was_cut_short && attempts[index].empty()) continue;
      Outcome outcome = outcome_from_ctest(
          test,
          result != results.end() ? result->second : CTestResult{.reason = "it gave no result"},
          started_ms, context.project);
      if (outcome.status == Status::failed && retries > 0 && !context.pool.interrupted()) {
        attempts[index].push_back(std::move(outcome));
        again.push_back(index);
        continue;
      }
      outcome = with_attempts(std::move(outcome), std::move(attempts[index]));
      save_outcome(outcome, test.suite->suite, {.place = {test.test->name}});
      finish(index, std::move(outcome));
    }
    chosen = std::move(again);
  }
}

}  // namespace assay::detail
