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

std::string what_was_done(const SweepRun& run) {
  if (run.fault == Fault::short_transfer) return fmt::format("{} was made short", run.call);
  return fmt::format("{} was made to fail{}", run.call, run.is_lone ? ", and no later call" : "");
}

}  // namespace

std::string what_went_wrong(SweepPart running, FailureKind kind) {
  const char* const part = running == SweepPart::action ? "the action" : "the check";
  switch (kind) {
    case FailureKind::crash:
      return fmt::format("{} crashed", part);
    case FailureKind::exit:
      return running == SweepPart::action ? "the action ended the process"
                                          : "the run did not end cleanly";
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

std::string what_followed(const Outcome& outcome, bool in_full) {
  std::string text = "What followed:\n";
  for (Failure failure : outcome.failures) {
    in_full ? name_stack(failure) : failure.stack.clear();
    text += indent(describe(failure), "  ");
  }
  if (in_full && !outcome.output.empty()) text += "Its output:\n" + indent(outcome.output, "  ");
  for (const std::string& note : outcome.notes) text += "Note:\n" + indent(note, "  ");
  return text;
}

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
  const std::size_t budget = run.budget;
  if (wants_detail()) {
    ++reported_;
    report(run, {budget}, true);
    return;
  }
  const auto group = std::ranges::find_if(rest_, [&](const Group& other) {
    return other.first.trace == run.trace && other.first.reached_check == run.reached_check &&
           other.first.is_lone == run.is_lone && other.first.fault == run.fault &&
           other.first.has_leaked == run.has_leaked &&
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
  std::string message = fmt::format(
      "{} failed at {}: {} ", sweep_, describe_budgets(budgets),
      run.has_leaked
          ? "the action leaked a descriptor"
          : what_went_wrong(run.reached_check ? SweepPart::check : SweepPart::action, kind));
  message += run.call.empty()
                 ? "though no call was made to fail\n"
                 : fmt::format("after {}\nThat call:\n{}", what_was_done(run), named(run));
  message += what_followed(run.outcome, in_full);
  fail({.kind = kind,
        .message = std::string(trim(message)),
        .file = position_.file,
        .line = position_.line});
}

const std::string& SweepFindings::named(const SweepRun& run) {
  const auto [entry, is_new] = named_traces_.try_emplace(run.trace);
  if (is_new) {
    Failure call;
    add_stack(call, run.trace, run.call);
    entry->second = indent(join(call.stack, "\n"), "  ");
  }
  return entry->second;
}

}  // namespace assay::detail
