#include "assay/trial/trial.hpp"

#include "assay/base/format.hpp"
#include "assay/trial/context.hpp"
#include "parts.hpp"

namespace assay {
namespace detail {

struct TrialNode {
  PlannedTest own;  ///< A suite has no body.
  std::vector<Trial> children = {};
  std::uint64_t serial = 0;
};

namespace {

struct TrialCases {
  std::optional<std::int64_t> cases;
};

Trial make_trial(TrialNode node) {
  static std::atomic<std::uint64_t> built = 0;
  node.serial = ++built;
  return Trial(std::make_shared<const TrialNode>(std::move(node)));
}

void add_planned(const Trial& trial, const PlannedTest& around, std::vector<PlannedTest>& tests) {
  PlannedTest test = trial.node().own;
  if (!around.name.empty()) test.name = around.name + "/" + test.name;
  if (!test.limit) test.limit = around.limit;
  if (!test.cases) test.cases = around.cases;
  for (const Trial& child : trial.node().children) add_planned(child, test, tests);
  if (test.body) tests.push_back(std::move(test));
}

void add_failures(const Outcome& outcome, Report& report) {
  for (const Failure& failure : outcome.failures) {
    report.failures.push_back(
        {outcome.name,
         failure.diff.empty() ? failure.message : failure.message + "\n" + failure.diff,
         fmt::format("{}:{}", failure.file, failure.line)});
  }
  for (const Outcome& child : outcome.children) add_failures(child, report);
}

/// Names the trial's snapshot files in the outcome of the test around it, or they would be pruned.
void keep_snapshots(const Outcome& outcome) {
  for (const SnapshotRecord& snapshot : outcome.snapshots) {
    if (snapshot.form != SnapshotRecord::Form::file) continue;
    record(SnapshotRecord{.path = snapshot.path, .call = outcome.name});
  }
  for (const Outcome& child : outcome.children) keep_snapshots(child);
}

Outcome run_planned(PlannedTest test) {
  const Place place{test.name, locate_source(test.position.file), test.position.line};
  if (!test.limit) test.limit = default_time_limit;
  const auto body = [&] { run_scope(Scope::Kind::test, test.name, 0, [&] { test.run(); }); };
  join_running_test();
  const EnteredPart entered = EnteredPart::unnamed(EnteredPart::next_unnamed_path());
  // What was chosen of the test around this one does not apply to it.
  running().where.levels.clear();
  running().where.subtest_depth = 0;
  return collect(place, body);
}

}  // namespace

void PlannedTest::run() const {
  if (limit) set_timeout(*limit);
  if (Scope* scope = Scope::current(); scope != nullptr && cases)
    scope->state<TrialCases>().cases = cases;
  body();
}

std::vector<PlannedTest> plan(const Trial& trial) {
  std::vector<PlannedTest> tests;
  add_planned(trial, {}, tests);
  return tests;
}

std::optional<std::int64_t> cases_of_trial() {
  Scope* test = Scope::current();
  while (test != nullptr && test->parent() != nullptr) test = test->parent();
  return test != nullptr ? test->state<TrialCases>().cases : std::nullopt;
}

}  // namespace detail

const std::string& Trial::name() const { return node_->own.name; }

std::strong_ordering Trial::operator<=>(const Trial& other) const {
  return node_->serial <=> other.node_->serial;
}

Trial detail::make_test(std::string name, std::function<void()> body, Position position) {
  if (!body) throw detail::error("the test \"{}\" has no body", name);
  return detail::make_trial({{std::move(name), std::move(body), position}});
}

Trial suite(std::string name, std::vector<Trial> children) {
  return detail::make_trial({{std::move(name), {}, {}}, std::move(children)});
}

// NOLINTBEGIN(performance-unnecessary-value-param): a Trial is a handle
Trial with_timeout(detail::TimeLimit limit, Trial trial) {
  detail::TrialNode node = trial.node();
  if (!node.own.limit) node.own.limit = limit.value;
  return detail::make_trial(std::move(node));
}

Trial with_cases(std::int64_t cases, Trial trial) {
  detail::TrialNode node = trial.node();
  if (!node.own.cases) node.own.cases = cases;
  return detail::make_trial(std::move(node));
}
// NOLINTEND(performance-unnecessary-value-param)

Report run(const std::vector<Trial>& trials) {
  Report report;
  for (const Trial& trial : trials) {
    for (detail::PlannedTest& test : detail::plan(trial)) {
      const detail::Outcome outcome = detail::run_planned(std::move(test));
      const bool passed = outcome.status == detail::Status::passed;
      ++(passed                                      ? report.passed
         : outcome.status == detail::Status::skipped ? report.skipped
                                                     : report.failed);
      report.duration_ms += outcome.duration_ms;
      report.trials.push_back({outcome.name, passed, outcome.duration_ms});
      detail::add_failures(outcome, report);
      detail::keep_snapshots(outcome);
    }
  }
  return report;
}

}  // namespace assay
