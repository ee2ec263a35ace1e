// One run of a property, from its plan to its report.
#include "assay/property/check.hpp"

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/snapshot/check.hpp"
#include "assay/snapshot/naming.hpp"
#include "assay/trial/context.hpp"
#include "assay/trial/reporting.hpp"
#include "investigation.hpp"
#include "report.hpp"
#include "sameness.hpp"

namespace assay::detail {
namespace {

void fail_with(std::vector<Failure> failures) {
  for (Failure& failure : failures) {
    name_stack(failure);
    fail(failure);
  }
}

PropertyRecord record_of(const Search& search, const Plan& plan) {
  PropertyRecord made;
  if (const auto& noticed = search.result.outcome.property) made.notices = noticed->notices;
  made.cases = search.progress.cases;
  made.discarded = search.progress.discarded;
  made.labels = search.labels;
  for (const SavedCase& saved : plan.saved) made.regressions.push_back({saved.path});
  return made;
}

/// For a search in which no case failed.
void conclude(const Search& search, const Plan& plan) {
  const Progress& progress = search.progress;
  fmt::print("{}", search.result.outcome.output);
  record(record_of(search, plan));
  fail_with(search.result.failures);
  if (search.result.outcome.status == Status::skipped) {
    skip(search.result.outcome.skip_reason);
  } else if (!progress.finished) {
    fail({.message = "the property stopped in a case that neither passed nor failed"});
  } else if (progress.discarded > plan.discards) {
    fail({.message = fmt::format(
              "the property gave up after {}, with {} of {} passed\nGenerate valid inputs rather "
              "than assume them, or raise .discards.",
              counted(static_cast<std::uint64_t>(progress.discarded), "discard"), progress.cases,
              counted(static_cast<std::uint64_t>(plan.cases), "case"))});
  }
}

/// Returns a line for the report. Saved or not, the regression goes into `kept`.
std::string save(const Regression& regression, const Plan& plan, PropertyRecord& kept) {
  if (plan.folder.empty()) {
    return "Not saved: no CMake function of Assay's declared this executable.\n";
  }
  std::string path = fmt::format("{}/{}", plan.folder, plan.slug);
  if (const std::string problem = plan.sharing_problem(); !problem.empty()) {
    return fmt::format("Not saved: {}\n", problem);
  }
  if (const std::string problem = problem_in_size(regression); !problem.empty()) {
    return fmt::format("Not saved: {}\n", problem);
  }
  std::string line;
  try {
    path = save_regression(regression, plan.folder, plan.slug);
    line = fmt::format("Saved as {}, to run first from now on.\n",
                       package_relative(path, plan.package));
  } catch (const Error& problem) {
    line = fmt::format("Not saved: {}\n", problem.what());
  }
  kept.regressions.push_back({package_relative(path, plan.package), format_regression(regression)});
  return line;
}

std::string heading_of(const Search& search, const Plan& plan, std::int64_t shrinks) {
  const Progress& at = search.progress;
  std::string text = fmt::format("Case {}", at.cases + 1);
  if (at.source == CaseSource::example) text = fmt::format("Example {}", at.index + 1);
  if (at.source == CaseSource::regression) text = "The regression " + plan.saved[at.index].path;
  text += search.result.out_of_time ? " was running at the time limit" : " failed";
  if (shrinks == 0) return text;
  return text + ", and was shrunk in " + counted(static_cast<std::uint64_t>(shrinks), "step");
}

void report(Counterexample found, const Plan& plan, const Property& property) {
  const Search& search = found.search;
  PropertyRecord kept = record_of(search, plan);
  kept.input = abridged_input(found.input);
  kept.shrinks = found.shrinks;
  if (search.progress.source == CaseSource::generated) ++kept.cases;
  if (search.progress.source == CaseSource::regression) {
    found.remarks += plan.saved[search.progress.index].notice_for(found.input);
  }
  if (!found.draws_to_save.empty()) {
    found.remarks += save({found.draws_to_save, input_lines(found.input), plan.owner}, plan, kept);
  }
  // A Report has only the message. Everywhere else the seed is printed after it.
  if (property.parameters.empty()) found.remarks += fmt::format("The seed was {}.", plan.run_seed);

  fmt::print("{}", found.result.outcome.output);
  record(kept);
  for (const std::string& text : found.result.outcome.notes) note(text);
  if (PropertyRunner* const watcher = PropertyRunner::installed()) {
    for (const std::string& value : found.input) watcher->show_input(value);
  }
  std::string& message = found.result.failures.front().message;
  message = trim(
      fmt::format("{}\n\n{}:\n{}{}", trim(message), heading_of(search, plan, found.shrinks),
                  describe_input(found.input, property.parts, property.parameters), found.remarks));
  fail_with(std::move(found.result.failures));
}

void run_property(const Property& property) {
  join_running_test();
  if (property.timeout.given) set_timeout(std::chrono::milliseconds(property.timeout.value));
  const Plan plan = make_plan(property);
  Cases cases(property, plan);
  Investigator investigator(cases, plan);
  if (has_done_errand()) return;
  const TimeKeeper time;
  HeldOutput output;
  const Search search = cases.search(time.limit());
  const std::vector<Failure>& failures = search.result.failures;
  const bool has_leaked = search.progress.finished && failures.empty() && probe_for_leaks();
  if (is_on_errand() || (!has_leaked && (search.progress.finished || failures.empty()))) {
    conclude(search, plan);
  } else if (!has_leaked && failures.front().message.starts_with(no_snapshots_in_a_property)) {
    // No input is to blame.
    record(record_of(search, plan));
    fail_with(failures);
  } else if (Counterexample found = investigator.investigate(search, time);
             found.result.failures.empty()) {
    conclude(search, plan);
  } else {
    if (found.is_replayed && !cases.replayed_here()) output.drop();
    report(std::move(found), plan, property);
  }
}

}  // namespace

void check(const Property& property) {
  try {
    run_property(property);
  } catch (const Error& problem) {
    fail({.message = problem.what(),
          .file = property.position.file,
          .line = property.position.line});
  }
}

}  // namespace assay::detail
