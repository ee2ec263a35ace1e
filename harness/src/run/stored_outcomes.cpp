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

/// When a suite's declaration, or the programs that its tests run, last changed.
double built_ms(const Suite& suite) {
  double latest = std::max(modified_ms(suite.executable), modified_ms(suite.file));
  for (const std::string& library : suite.values("library")) {
    latest = std::max(latest, modified_ms(library));
  }
  for (const NamedProgram& program : suite.programs) {
    latest = std::max(latest, modified_ms(program.command.at(0)));
  }
  return latest;
}

/// All configurations of a build share ctest's log.
bool is_of_another_configuration(const LoggedTest& logged, const SelectedTest& test,
                                 const Project& project) {
  if (value_of(project.records, "multi_config").empty() || logged.command.empty()) return false;
  const Suite& suite = test.suite->suite;
  const std::vector<std::string>& command = test.test->command;
  const std::string& own = command.empty()         ? suite.executable
                           : suite.kind == "ctest" ? command[0]
                                                   : suite.file;
  return replace_all(logged.command, "\\ ", " ").find(own) == std::string::npos;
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
  if (status == Status::skipped && outcome.skip_reason.empty()) {
    outcome.skip_reason = "CTest skipped it";
  }
  outcome.status = status;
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

  if (!logged_) logged_ = read_ctest_logs(project_);
  const auto entry = logged_->find(test.test->name);
  if (entry == logged_->end()) return outcome;
  const LoggedTest& logged = entry->second;
  const std::string file = test.suite->suite.outcome_file(test.test->name);
  if (outcome && modified_ms(file) > logged.logged_ms) return outcome;
  if (is_of_another_configuration(logged, test, project_)) return outcome;
  if (!outcome || logged.command.empty() || test.suite->suite.kind == "ctest") {
    outcome = unrun_outcome(test, Status::passed);
    outcome->duration_ms = logged.duration_ms;
    outcome->started_ms = logged.logged_ms - logged.duration_ms;
    outcome->output = logged.output;
  }
  take_ctest_verdict(*outcome, logged.status,
                     logged.command.empty() ? "it could not be started" : "see its output");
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
    } else if (suite->suite.kind == "ctest" && command.empty() && !is_bad(outcome->status)) {
      outcome = unrun_outcome(test, Status::stale, "CTest cannot find its executable");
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
