#include "sweep_runs.hpp"

#include <algorithm>
#include <iterator>

#include "assay/base/format.hpp"
#include "assay/trial/reporting.hpp"

namespace assay::detail {
namespace {

/// Most of what is left of the test's limit: a run that hangs is then reported with its budget.
std::chrono::milliseconds limit_of_run() {
  using std::chrono::milliseconds;
  const std::optional<Deadline> deadline = current_deadline();
  if (!deadline) return {};
  const auto left = deadline->at - std::chrono::steady_clock::now();
  return std::max(milliseconds(1), std::chrono::duration_cast<milliseconds>(left * 4 / 5));
}

/// A sweep reports a run as one whole.
void take_in_subtests(Outcome& outcome) {
  for (Outcome& child : outcome.children) {
    take_in_subtests(child);
    std::ranges::move(child.failures, std::back_inserter(outcome.failures));
    std::ranges::move(child.snapshots, std::back_inserter(outcome.snapshots));
  }
  outcome.children.clear();
}

}  // namespace

SweepRuns::SweepRuns(Serve serve, std::size_t slate_size)
    : serve_([this, serve = std::move(serve)](std::string_view input, char* slate) {
        run_scope(Scope::Kind::apart, {}, 0, [&] {
          const ScopedTestRunner installed(runner_);
          serve(input, slate);
        });
      }),
      isolator_(serve_, slate_size) {}

Outcome SweepRuns::run(std::string input, bool name_frames) {
  Outcome outcome =
      isolator_.run(std::move(input),
                    {.limit = limit_of_run(), .name_frames = name_frames, .shares_temp_dir = true});
  take_in_subtests(outcome);
  // The first gives a report its kind, and an update trusts a test that failed only in snapshots.
  std::stable_partition(
      outcome.failures.begin(), outcome.failures.end(),
      [](const Failure& failure) { return failure.kind != FailureKind::snapshot; });
  return outcome;
}

bool take_over(const Outcome& outcome) {
  for (const SnapshotRecord& snapshot : outcome.snapshots) record(snapshot);
  if (outcome.status == Status::skipped) skip(outcome.skip_reason);
  return outcome.status != Status::skipped && outcome.status != Status::passed;
}

void add_notice(Position position, const std::string& text) {
  Scope* const scope = Scope::current();
  if (scope == nullptr || scope->is_in_case()) return;
  auto& kept = scope->state<PropertyRecord>();
  if (!is_supervised()) kept.notices.clear();
  kept.notices += fmt::format("{}:{}: {}\n", locate_source(position.file), position.line, text);
  record(kept);
}

}  // namespace assay::detail
