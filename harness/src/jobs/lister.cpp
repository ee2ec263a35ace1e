#include "lister.hpp"

#include <algorithm>

#include "../benchmark/listing.hpp"
#include "assay/outcome/archive.hpp"
#include "assay/outcome/combine.hpp"
#include "assay/supervisor/launch.hpp"
#include "assay/supervisor/link.hpp"
#include "assay/supervisor/supervisor.hpp"
#include "assay/system/instruments.hpp"
#include "assay/system/process_tree.hpp"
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

/// As `os::run_capturing`, but an interrupt ends it.
os::Captured capture_answer(os::Spawn how, Supervisor& supervisor) {
  os::Pipe pipe = os::make_pipe();
  how.output = pipe.write.get();
  if (how.errors == os::Spawn::inherit) how.errors = how.output;
  os::Child child = os::spawn(how);
  pipe.write.close();
  std::string output;
  std::string buffer(std::size_t{64} << 10, '\0');
  while (!supervisor.was_interrupted()) {
    os::Interest more{pipe.read.get()};
    os::wait_for({&more, 1}, std::chrono::milliseconds(50));
    if (!more.ready) continue;
    const std::size_t count = os::read_some(pipe.read.get(), buffer);
    if (count == 0) return {child.wait(), std::move(output)};
    output.append(buffer, 0, count);
  }
  child.signal(os::kill_signal);
  child.wait();
  os::kill_descendants();
  throw Error("interrupted");
}

RunResult run_question(const Assignment& question, Supervisor& supervisor) {
  RunResult result{{.status = Status::passed}, {}, Listing()};
  try {
    os::Captured answer = capture_answer({.arguments = question.command,
                                          .environment = values_of(question.properties, "variable"),
                                          .folder = value_of(question.properties, "folder")},
                                         supervisor);
    result.outcome.output = std::move(answer.output);
    if (!answer.status.succeeded()) throw Error("it ended with " + answer.status.describe());
  } catch (const Error& failed) {
    fail_outcome(result.outcome, failed.what());
  }
  return result;
}

RunResult list_benchmarks(const Suite& suite, Supervisor& supervisor) {
  RunResult result{{.status = Status::passed}};
  try {
    WorkingFolder copy;
    copy.fill(suite);
    const os::Spawn how{
        .arguments = suite.command_with({"--benchmark_list_tests=true", "--benchmark_out="}),
        .environment = suite_environment(suite),
        .folder = suite.working_directory.empty() ? copy.path() : suite.working_directory,
        .errors = os::Spawn::null};
    const os::Captured all = capture_answer(how, supervisor);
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
    const bool is_command = !question.command.empty();
    const Suite suite = is_command ? Suite() : load_suite(question.request.suite_file);
    if (recorder != nullptr) recorder->begin(suite.data, value_of(question.properties, "scratch"));
    JobPool::News news;
    const RunResult& result =
        news.results.emplace_back(is_command ? run_question(question, supervisor)
                                  : suite.source == Suite::Source::benchmark
                                      ? list_benchmarks(suite, supervisor)
                                      : supervisor.run(suite, question).value_or(RunResult()));
    if (recorder != nullptr && result.listing)
      news.inputs = recorder->finish(result.listing->variables, listing_environment(suite));
    channel.send(to_binary(news));
  }
}

}  // namespace

Assignment command_question(const os::Spawn& how, const std::string& scratch) {
  Assignment question{.request = {.outcome_file = "-"},
                      .command = how.arguments,
                      .properties = {{"folder", how.folder}, {"scratch", scratch}}};
  for (const std::string& change : how.environment)
    question.properties.push_back({"variable", change});
  return question;
}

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
