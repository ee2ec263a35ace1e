#include "stored_outcomes.hpp"

#include <algorithm>
#include <set>

#include "../project/ctest_lists.hpp"
#include "../project/ctest_properties.hpp"
#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/base/time.hpp"
#include "assay/outcome/archive.hpp"
#include "assay/outcome/combine.hpp"
#include "assay/supervisor/assignment.hpp"
#include "assay/system/files.hpp"
#include "assay/system/folder.hpp"
#include "nothing_ran.hpp"

namespace assay::detail {
namespace {

FileWrite last_modification(const std::string& path) {
  return Contents::of_this_thread().last_write(path, modified_ms(path));
}

/// Of a suite's declaration, and of the programs that its tests run.
std::vector<FileWrite> builds_of_suite(const Suite& suite) {
  std::vector<FileWrite> writes = {last_modification(suite.executable),
                                   last_modification(suite.file)};
  for (const std::string& library : suite.values("library"))
    writes.push_back(last_modification(library));
  for (const NamedProgram& program : suite.programs)
    writes.push_back(last_modification(program.command.at(0)));
  return writes;
}

/// A path in the test's CTest command that no other configuration of the build has.
const std::string& path_in_configuration(const SelectedTest& test) {
  const Suite& suite = test.suite->suite;
  const std::vector<std::string>& command = test.test->command;
  if (command.empty()) return suite.executable;
  return is_foreign(suite) ? command[0] : suite.file;
}

/// Makes `status`, which CTest gave, the outcome's own. `reason` is empty where it gave none.
void take_ctest_verdict(Outcome& outcome, Status status, const std::string& reason) {
  if (status == Status::failed && outcome.status != Status::failed) {
    fail_outcome(outcome, "CTest failed it: " + (reason.empty() ? "see its output" : reason));
    outcome.failures.back().kind = FailureKind::exit;
  }
  if (status == Status::skipped && outcome.skip_reason.empty())
    outcome.skip_reason = "CTest skipped it";
  outcome.status = status;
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

StoredOutcomes::StoredOutcomes(const Project& project)
    : project_(project), results_(update_ctest_results(project)) {
  for (const OpenRun& run : results_.open_runs) {
    if (run.given_up_ms > 0 && run.configuration == project.configuration)
      broken_runs_.emplace_back(Pattern(run.pattern), run);
  }
}

const LoggedTest* StoredOutcomes::find_logged(const SelectedTest& test) const {
  const bool grouped = is_grouped(project_, test.suite->suite);
  const auto found = results_.tests.find(grouped ? test.suite->suite.id : test.test->name);
  if (found == results_.tests.end()) return nullptr;
  const std::string mark =
      grouped ? fmt::format("\"{}\"", project_.configuration) : path_in_configuration(test);
  const LoggedTest* latest = nullptr;
  for (const LoggedTest& logged : found->second) {
    // A plain add_test may have the name of one of Assay's.
    const bool is_namesake = !logged.command.empty() &&
                             is_assays_command(logged.command) == is_foreign(test.suite->suite);
    if (is_namesake) continue;
    const bool may_be_this =
        !project_.is_multi_config || logged.command.empty() ||
        replace_all(logged.command, "\\ ", " ").find(mark) != std::string::npos;
    if (may_be_this && (latest == nullptr || logged.logged_ms >= latest->logged_ms))
      latest = &logged;
  }
  return latest;
}

std::optional<Outcome> StoredOutcomes::find(const SelectedTest& test) const {
  std::optional<Outcome> outcome = read_outcome(test);
  const LoggedTest* logged = find_logged(test);
  if (logged == nullptr) return outcome;
  // Of Assay's own tests, the outcome has CTest's verdict too, unless something went wrong around
  // it.
  const bool is_ctests = is_foreign(test.suite->suite);
  const bool is_skip_of_a_pass = logged->status == Status::skipped && outcome &&
                                 outcome->status == Status::passed &&
                                 !is_grouped(project_, test.suite->suite);
  if (!is_ctests && logged->status != Status::failed && !is_skip_of_a_pass) return outcome;
  // A group that was ended midway has left good outcomes of its first tests.
  if (outcome && is_grouped(project_, test.suite->suite) && outcome->started_ms > logged->since_ms)
    return outcome;
  // A later run has written the outcome, or has taken it away and not ended.
  if (outcome ? modified_ms(test.suite->suite.outcome_file(test.test->name)) > logged->logged_ms
              : logged->has_outcome) {
    return outcome;
  }
  if (!outcome || !logged->has_outcome) {
    outcome = unrun_outcome(test, Status::passed);
    outcome->duration_ms = logged->duration_ms;
    outcome->started_ms = logged->logged_ms - logged->duration_ms;
  }
  if (outcome->status != logged->status || !logged->has_outcome) outcome->output = logged->output;
  take_ctest_verdict(*outcome, logged->status, logged->reason);
  if (is_ctests) fail_if_nothing_ran(*outcome, *test.test);
  return outcome;
}

bool StoredOutcomes::was_passed_over(const SelectedTest& test, const Outcome& outcome) const {
  return std::ranges::any_of(broken_runs_, [&](const auto& broken) {
    const auto& [pattern, run] = broken;
    // What CTest made of a test went with the run's log.
    const double since = is_foreign(test.suite->suite) ? run.given_up_ms : run.started_ms;
    return outcome.started_ms < since &&
           (pattern.matches(test.test->name) ||
            (is_grouped(project_, test.suite->suite) && pattern.matches(test.suite->suite.id)));
  });
}

bool StoredOutcomes::may_have_skipped(const SelectedTest& test, const Outcome& outcome) const {
  if (outcome.status != Status::passed || !is_foreign(test.suite->suite)) return false;
  const LoggedTest* logged = find_logged(test);
  return logged != nullptr && logged->may_hide_skip && outcome.started_ms <= logged->logged_ms &&
         !property_of(test, "SKIP_RETURN_CODE").empty();
}

bool StoredOutcomes::was_not_replaced(const SelectedTest& test) {
  const Suite& suite = test.suite->suite;
  const auto [folders, is_new] = folders_with_notes_.try_emplace(test.suite);
  for (std::string& folder : is_new ? folders_for_unsaved(suite) : std::vector<std::string>()) {
    const auto [has_notes, is_unread] = has_notes_.try_emplace(folder);
    if (is_unread) {
      has_notes->second = std::ranges::any_of(os::list_folder(folder), [](const std::string& name) {
        return name.starts_with(unsaved_prefix);
      });
    }
    if (has_notes->second) folders->second.push_back(std::move(folder));
  }
  return std::ranges::any_of(folders->second, [&](const std::string& folder) {
    const std::string file = suite.outcome_file(test.test->name);
    const double noted_ms = modified_ms(fmt::format("{}/{}", folder, unsaved_note(file)));
    return noted_ms > 0 && noted_ms >= modified_ms(file);
  });
}

bool StoredOutcomes::is_of_another_build(const SelectedTest& test, const Outcome& outcome) {
  const Suite& suite = test.suite->suite;
  const auto is_change = [&](const FileWrite& write) {
    return Contents::of_this_thread().has_changed_since(write, outcome.started_ms);
  };
  const auto [known, is_new] = builds_.try_emplace(test.suite);
  if (is_new) known->second = builds_of_suite(suite);
  if (std::ranges::any_of(known->second, is_change)) return true;
  const std::vector<std::string>& command = test.test->command;
  if (suite.source == Suite::Source::transcripts)
    return is_change({modified_ms(test.test->file), test.test->file});
  return !command.empty() && is_change(last_modification(command[0]));
}

Outcome StoredOutcomes::current(const SelectedTest& test) {
  if (test.test->disabled) return unrun_outcome(test, Status::disabled);
  const auto stale = [&](const char* why) { return unrun_outcome(test, Status::stale, why); };
  std::optional<Outcome> outcome = find(test);
  if (!outcome) return stale("it has no outcome: it has not run to its end in this build folder");
  if (is_of_another_build(test, *outcome))
    return stale(test.suite->suite.source == Suite::Source::transcripts
                     ? "its last outcome is older than its file, or a program that it runs"
                     : "its last outcome is older than its executable");
  if (is_bad(outcome->status)) return std::move(*outcome);
  if (was_not_replaced(test))
    return stale("a later run could not write its outcome; is the build folder another user's?");
  if (is_foreign(test.suite->suite) && test.test->command.empty())
    return stale("CTest cannot find its executable");
  if (was_passed_over(test, *outcome))
    return stale("a later run was to run it, but its build failed or it was ended");
  if (may_have_skipped(test, *outcome))
    return stale("it passed or was skipped: two ctests ran at once, and one list of skips is left");
  return std::move(*outcome);
}

std::vector<std::pair<double, double>> StoredOutcomes::last_runs(const SelectedTest& test) const {
  std::vector<std::pair<double, double>> runs;
  if (const std::optional<Outcome> outcome = read_outcome(test)) {
    double started_ms = outcome->started_ms;
    for (const Outcome& attempt : outcome->attempts)
      started_ms = std::min(started_ms, attempt.started_ms);
    runs.emplace_back(started_ms, modified_ms(test.suite->suite.outcome_file(test.test->name)));
  }
  if (const LoggedTest* logged = find_logged(test); logged != nullptr && !logged->has_outcome)
    runs.emplace_back(logged->since_ms, logged->logged_ms);
  return runs;
}

double StoredOutcomes::last_trouble_ms() const {
  double last = 0;
  for (const auto& [pattern, run] : broken_runs_) last = std::max(last, run.given_up_ms);
  for (const auto& [name, entries] : results_.tests) {
    for (const LoggedTest& logged : entries) {
      if (logged.status == Status::failed) last = std::max(last, logged.logged_ms);
    }
  }
  return last;
}

void retire_unrun_passes(const Project& project, const std::vector<SelectedTest>& tests,
                         const RunReport& report) {
  std::set<std::string_view> unrun;
  for (const Outcome& test : report.tests) {
    if (test.status == Status::stale) unrun.insert(test.name);
  }
  if (unrun.empty()) return;
  const StoredOutcomes stored(project);
  for (const SelectedTest& test : tests) {
    const auto last = unrun.contains(test.test->name) ? stored.find(test) : std::nullopt;
    if (!last || is_bad(last->status)) continue;
    Outcome outcome = unrun_outcome(test, Status::stale, "its last run did not get to it");
    outcome.started_ms = milliseconds_since_epoch();
    save_outcome(outcome, test.suite->suite, {.place = {test.test->name}});
  }
}

RunReport last_outcomes(const Project& project, const std::vector<SelectedTest>& tests) {
  StoredOutcomes stored(project);
  RunReport report;
  report.tests.reserve(tests.size());
  TextBudget budget;
  double first = 0;
  double last = 0;
  for (const SelectedTest& test : tests) {
    Outcome& outcome = report.tests.emplace_back(stored.current(test));
    budget.fit(outcome);
    if (outcome.started_ms == 0) continue;
    first = first == 0 ? outcome.started_ms : std::min(first, outcome.started_ms);
    last = std::max(last, outcome.started_ms + outcome.duration_ms);
  }
  report.duration_ms = last - first;
  return report;
}

}  // namespace assay::detail
