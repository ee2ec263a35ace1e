#include "stored_outcomes.hpp"

#include <algorithm>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/outcome/archive.hpp"
#include "assay/supervisor/assignment.hpp"
#include "assay/system/files.hpp"

namespace assay::detail {
namespace {

double modified_ms(const std::string& path) {
  return static_cast<double>(os::stamp_of(path).value_or(os::FileStamp()).modified_ns) / 1e6;
}

/// When the programs that a suite's tests run last changed.
double built_ms(const Suite& suite) {
  double latest = modified_ms(suite.executable);
  for (const NamedProgram& program : suite.programs) {
    latest = std::max(latest, modified_ms(program.command.at(0)));
  }
  return latest;
}

}  // namespace

Outcome unrun_outcome(const SelectedTest& test, Status status, const std::string& reason) {
  Outcome outcome = blank_outcome(test.suite->suite,
                                  {.place = {test.test->name, test.test->file, test.test->line}});
  outcome.status = status;
  outcome.started_ms = 0;
  if (!reason.empty())
    outcome.failures.push_back({.message = reason, .file = outcome.file, .line = outcome.line});
  return outcome;
}

void take_ctest_verdict(Outcome& outcome, Status status, const std::string& reason) {
  if (status == Status::failed && outcome.failures.empty() && outcome.status != Status::failed) {
    outcome.failures.push_back(
        {.kind = reason == "Timeout" ? FailureKind::timeout : FailureKind::exit,
         .message = "CTest failed it: " + reason,
         .file = outcome.file,
         .line = outcome.line});
  } else if (status != Status::failed && outcome.status == Status::failed) {
    outcome.failures.clear();
    outcome.children.clear();
    outcome.snapshots.clear();
    outcome.rerun.clear();
  }
  outcome.status = status;
}

void StoredOutcomes::read_ctest_log() {
  const std::string file = project_.build_dir + "/Testing/Temporary/LastTest.log";
  logged_ms_ = modified_ms(file);
  const std::string log = os::read_file_if_present(file).value_or("");
  const std::vector<std::string_view> text = lines(log);
  // A test's entry ends:  <end of output> / Test time = 0.01 sec / a rule / (a reason) /
  // Test Passed. / "name" end time: ...
  std::size_t output_start = 0;
  std::size_t output_end = 0;
  for (std::size_t i = 1; i < text.size(); ++i) {
    if (text[i] == "Output:" && output_start <= output_end) output_start = i + 2;
    if (text[i] == "<end of output>") output_end = i;
    const std::size_t name_end = text[i].rfind("\" end time: ");
    if (!text[i].starts_with('"') || name_end == std::string_view::npos ||
        output_end < output_start)
      continue;
    Logged& entry = logged_[std::string(text[i].substr(1, name_end - 1))];
    const std::string_view verdict = text[std::min(output_end + 3, i - 1)];
    entry.status = verdict == "Test Passed." || verdict == "Test Pass Reason:" ? Status::passed
                                                                               : Status::failed;
    if (text[i - 1].starts_with("Skip regular expression found")) entry.status = Status::skipped;
    const auto words = split(trim(text[output_end + 1]), ' ');
    entry.duration_ms =
        1000 * parse_real(words[words.size() > 1 ? words.size() - 2 : 0]).value_or(0);
    entry.output.assign(text[output_start].data(), text[output_end].data());
  }
}

std::optional<Outcome> read_outcome(const SelectedTest& test) {
  const std::string file = test.suite->suite.outcome_file(test.test->name);
  std::optional<Outcome> outcome;
  try {
    if (const auto text = os::read_file_if_present(file)) outcome = from_json<Outcome>(*text);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a damaged outcome is none
  }
  if (outcome && outcome->name != test.test->name) outcome.reset();
  return outcome;
}

std::optional<Outcome> StoredOutcomes::find(const SelectedTest& test) {
  std::optional<Outcome> outcome = read_outcome(test);
  if (test.test->ctest_number == 0) return outcome;

  const std::string file = test.suite->suite.outcome_file(test.test->name);
  if (!std::exchange(has_read_log_, true)) read_ctest_log();
  const auto entry = logged_.find(test.test->name);
  if (entry == logged_.end() || (outcome && modified_ms(file) > logged_ms_)) return outcome;
  if (!outcome || test.suite->suite.kind == "ctest") {
    outcome = unrun_outcome(test, Status::passed);
    outcome->duration_ms = entry->second.duration_ms;
    outcome->started_ms = logged_ms_ - outcome->duration_ms;
    outcome->output = entry->second.output;
  }
  take_ctest_verdict(*outcome, entry->second.status, "see its output");
  return outcome;
}

RunReport last_outcomes(const Project& project, const std::vector<SelectedTest>& tests) {
  RunReport report;
  StoredOutcomes stored(project);
  const ListedSuite* suite = nullptr;
  double suite_built = 0;
  double first = 0;
  double last = 0;
  for (const SelectedTest& test : tests) {
    if (std::exchange(suite, test.suite) != test.suite) suite_built = built_ms(suite->suite);
    const std::vector<std::string>& command = test.test->command;
    const bool is_transcript = suite->suite.source == Suite::Source::transcripts;
    const double built =
        command.empty()
            ? suite_built
            : std::max(suite_built, modified_ms(is_transcript ? test.test->file : command[0]));
    std::optional<Outcome> outcome = test.test->disabled ? std::nullopt : stored.find(test);
    if (test.test->disabled) {
      outcome = unrun_outcome(test, Status::disabled);
    } else if (!outcome) {
      outcome = unrun_outcome(test, Status::stale,
                              "it has no outcome: it has not run to its end in this build folder");
    } else if (outcome->started_ms < built) {
      outcome = unrun_outcome(test, Status::stale, "its last outcome is older than its executable");
    } else {
      first = first == 0 ? outcome->started_ms : std::min(first, outcome->started_ms);
      last = std::max(last, outcome->started_ms + outcome->duration_ms);
    }
    report.tests.push_back(std::move(*outcome));
  }
  report.duration_ms = last - first;
  return report;
}

}  // namespace assay::detail
