#include "lister.hpp"

#include <algorithm>

#include "../benchmark/listing.hpp"
#include "assay/outcome/archive.hpp"
#include "assay/outcome/combine.hpp"
#include "assay/supervisor/launch.hpp"
#include "assay/supervisor/link.hpp"
#include "assay/supervisor/supervisor.hpp"
#include "assay/system/instruments.hpp"
#include "input_recorder.hpp"
#include "pool.hpp"

namespace assay::detail {
namespace {

/// The caller's are for tests that run. They would shorten a list, or have it written as a report.
const os::EnvironmentChanges& without_run_settings() {
  static const os::EnvironmentChanges unset = {"BENCHMARK_FILTER", "BENCHMARK_OUT", "GTEST_OUTPUT",
                                               "XML_OUTPUT_FILE", "GTEST_STREAM_RESULT_TO"};
  return unset;
}

RunResult list_benchmarks(const Suite& suite) {
  RunResult result{{.status = Status::passed}};
  try {
    WorkingFolder copy;
    copy.fill(suite);
    const os::Spawn how{
        .arguments = {suite.executable, "--benchmark_list_tests=true", "--benchmark_out="},
        .environment = suite_environment(suite),
        .folder = suite.working_directory.empty() ? copy.path() : suite.working_directory,
        .errors = os::Spawn::null};
    const os::Captured all = os::run_capturing(how);
    if (!all.status.succeeded()) throw Error("it ended with " + all.status.describe());
    Listing& listing = result.listing.emplace();
    for (std::string& name : benchmark_names(all.output, how))
      listing.tests.push_back({std::move(name)});
  } catch (const Error& failed) {
    fail_outcome(result.outcome, failed.what());
  }
  return result;
}

void answer_listings(os::Channel& channel, InputRecorder* recorder) {
  Supervisor supervisor(Relay::nothing, false);
  os::end_with_parent(SIGTERM);
  while (const auto message = channel.receive()) {
    const Assignment question = from_binary<std::vector<Assignment>>(*message).at(0);
    const Suite suite = load_suite(question.request.suite_file);
    if (recorder != nullptr) recorder->begin(suite.data);
    JobPool::News news;
    const RunResult& result =
        news.results.emplace_back(suite.source == Suite::Source::benchmark
                                      ? list_benchmarks(suite)
                                      : supervisor.run(suite, question).value_or(RunResult()));
    if (recorder != nullptr && result.listing)
      news.inputs = recorder->finish(result.listing->variables, listing_environment(suite));
    channel.send(to_binary(news));
  }
}

}  // namespace

os::EnvironmentChanges listing_environment(const Suite& suite) {
  static const os::EnvironmentChanges supervisors = [] {
    os::EnvironmentChanges names = Request().environment();
    std::ranges::move(temporary_variables(""), std::back_inserter(names));
    for (std::string& name : names) name.erase(name.find('='));
    names.insert(names.end(), {link_variable, journal_variable, os::watch_variable});
    return names;
  }();
  os::EnvironmentChanges changes = without_run_settings();
  std::ranges::move(suite_environment(suite), std::back_inserter(changes));
  changes.insert(changes.end(), supervisors.begin(), supervisors.end());
  return changes;
}

void serve_listings(os::Channel channel, bool watches) {
  os::change_environment(without_run_settings());
  if (watches) os::set_variable(os::watch_variable, "1");
  answer_listings(channel, watches ? &InputRecorder::start() : nullptr);
  os::write_coverage();
  os::exit_now(0);
}

}  // namespace assay::detail
