#include "verdict.hpp"

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/snapshot/check.hpp"
#include "assay/snapshot/naming.hpp"
#include "assay/supervisor/stack.hpp"
#include "assay/trial/context.hpp"
#include "assay/trial/reporting.hpp"
#include "report.hpp"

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

}  // namespace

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
  } else {
    fail_with(search.uncovered);
  }
}

bool conclude_if_blameless(const Search& search, const Plan& plan) {
  const std::vector<Failure>& failures = search.result.failures;
  if (!failures.front().message.starts_with(no_snapshots_in_a_property)) return false;
  record(record_of(search, plan));
  fail_with(failures);
  return true;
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
    found.remarks +=
        save({found.draws_to_save, input_lines(found.input), plan.owner, found.needs}, plan, kept);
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
                  describe_input(found.input, found.places, property.parts, property.parameters),
                  found.remarks));
  fail_with(std::move(found.result.failures));
}

}  // namespace assay::detail
