#include "sweep_findings.hpp"

#include <algorithm>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/outcome/describe.hpp"
#include "assay/supervisor/stack.hpp"
#include "assay/trial/reporting.hpp"

namespace assay::detail {
namespace {

constexpr std::size_t runs_reported_in_full = 20;

std::string what_went_wrong(const SweepRun& run, FailureKind kind) {
  const char* part = run.reached_check ? "the check" : "the action";
  switch (kind) {
    case FailureKind::crash:
      return fmt::format("{} crashed", part);
    case FailureKind::exit:
      return run.reached_check ? "the run did not end cleanly" : "the action ended the process";
    case FailureKind::sanitizer:
      return "a sanitizer reported the run";
    case FailureKind::timeout:
      return fmt::format("time ran out in {}", part);
    case FailureKind::exception:
      return fmt::format("{} threw", part);
    default:
      return fmt::format("{} failed", part);
  }
}

}  // namespace

std::string describe_budgets(const std::vector<std::size_t>& budgets) {
  std::vector<std::string> spans;
  for (std::size_t first = 0, last = 0; first < budgets.size(); first = ++last) {
    while (last + 1 < budgets.size() && budgets[last + 1] == budgets[last] + 1) ++last;
    spans.push_back(first == last ? std::to_string(budgets[first])
                                  : fmt::format("{}-{}", budgets[first], budgets[last]));
  }
  return (budgets.size() == 1 ? "budget " : "budgets ") + join(spans, ", ");
}

bool SweepFindings::wants_detail() const { return reported_ < runs_reported_in_full; }

void SweepFindings::add(SweepRun run) {
  // The first gives the report its kind, and an update trusts a test that failed only in snapshots.
  std::stable_partition(
      run.outcome.failures.begin(), run.outcome.failures.end(),
      [](const Failure& failure) { return failure.kind != FailureKind::snapshot; });
  const std::size_t budget = run.budget;
  if (wants_detail()) {
    ++reported_;
    report(run, {budget}, true);
    return;
  }
  const auto group = std::ranges::find_if(rest_, [&](const Group& other) {
    return other.first.trace == run.trace && other.first.reached_check == run.reached_check &&
           other.first.outcome.failures.front().kind == run.outcome.failures.front().kind;
  });
  if (group == rest_.end()) {
    rest_.push_back({std::move(run), {budget}});
  } else {
    group->budgets.push_back(budget);
  }
}

void SweepFindings::report_the_rest() {
  for (const Group& group : rest_) report(group.first, group.budgets, false);
  rest_.clear();
}

void SweepFindings::report(const SweepRun& run, const std::vector<std::size_t>& budgets,
                           bool in_full) {
  const FailureKind kind = run.outcome.failures.front().kind;
  std::string message = fmt::format("{} failed at {}: {} ", sweep_, describe_budgets(budgets),
                                    what_went_wrong(run, kind));
  if (run.call.empty()) {
    message += "though no call was made to fail\n";
  } else {
    message += fmt::format("after {} was made to fail\nThat call:\n{}", run.call, named(run.trace));
  }
  message += "What followed:\n";
  for (Failure failure : run.outcome.failures) {
    if (!in_full) failure.stack.clear();
    message += indent(describe(failure), "  ");
  }
  if (in_full && !run.outcome.output.empty()) {
    message += "Its output:\n" + indent(run.outcome.output, "  ");
  }
  for (const std::string& note : run.outcome.notes) message += "Note:\n" + indent(note, "  ");
  fail({.kind = kind,
        .message = std::string(trim(message)),
        .file = position_.file,
        .line = position_.line});
}

const std::string& SweepFindings::named(const std::string& trace) {
  const auto [entry, is_new] = named_traces_.try_emplace(trace);
  if (is_new) {
    Failure call;
    add_stack(call, trace);
    entry->second = indent(join(call.stack, "\n"), "  ");
  }
  return entry->second;
}

}  // namespace assay::detail
