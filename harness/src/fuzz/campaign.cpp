#include "campaign.hpp"

#include <algorithm>
#include <set>

#include "../project/ctest_properties.hpp"
#include "../run/assigner.hpp"
#include "../run/fixtures.hpp"
#include "../run/lanes.hpp"
#include "../run/obstacles.hpp"
#include "../run/stored_outcomes.hpp"
#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/property/runner.hpp"
#include "assay/supervisor/sandbox.hpp"
#include "assay/supervisor/seed.hpp"
#include "assay/system/files.hpp"
#include "assay/system/folder.hpp"
#include "fuzz_result.hpp"
#include "time_shares.hpp"
#include "turn_settings.hpp"

namespace assay::detail {
namespace {

std::vector<std::size_t> first_indexes(std::size_t count) {
  std::vector<std::size_t> indexes;
  while (indexes.size() < count) indexes.push_back(indexes.size());
  return indexes;
}

std::vector<SelectedTest> with_fixtures(const Project& project, std::vector<SelectedTest> tests) {
  std::ranges::move(fixtures_for(project, tests), std::back_inserter(tests));
  return tests;
}

class Campaign {
 public:
  Campaign(const CampaignPlan& plan, FuzzStatus& status)
      : plan_(plan),
        status_(status),
        tests_(with_fixtures(*plan.instrumented.project, plan.instrumented.tests)),
        history_(*plan.instrumented.project),
        pool_(job_count(plan.options), std::nullopt),
        context_{
            *plan.instrumented.project, tests_, plan.options, no_levels_, status, history_, pool_},
        own_context_{plan.project, plan.chosen, plan.options, no_levels_, status, history_, pool_},
        seed_(plan.options.seed ? *plan.options.seed
                                : given_seed(os::get_variable("ASSAY_SEED")).value_or(pick_seed())),
        assigner_(context_, seed_),
        own_assigner_(own_context_, seed_),
        lanes_(tests_, first_indexes(plan.chosen.size()), pool_.size(), ""),
        queue_(lanes_.demands(), pool_.size()),
        shares_(plan.chosen.size(), pool_.size(), 1000 * plan.seconds),
        slots_(pool_.size()) {
    for (std::size_t test = 0; test < plan.chosen.size(); ++test) {
      results_.emplace_back(
          blank_outcome(plan.chosen[test].suite->suite, own_assigner_.assignment_for(test)));
    }
  }
  ~Campaign() { std::ranges::for_each(variant_files_, os::remove_file); }
  Campaign(const Campaign&) = delete;
  Campaign& operator=(const Campaign&) = delete;

  RunReport run() {
    status_.say(fmt::format("Fuzzing {} {} for {:g} s with {}", results_.size(),
                            results_.size() == 1 ? "property" : "properties", plan_.seconds,
                            counted(pool_.size(), "job")));
    report_.tests.resize(tests_.size());
    run_fixtures(true);
    started_ = Clock::now();
    for (start_turns(); pool_.any_busy(); start_turns()) {
      for (JobPool::News& news : pool_.wait(std::chrono::milliseconds(100))) {
        if (!news.results.empty()) take_outcome(news.job, std::move(news.results.front().outcome));
      }
      if (status_.is_due(seconds_so_far())) show_status();
    }
    status_.say("");
    report_.duration_ms = 1000 * seconds_so_far();
    report_.interrupted = pool_.interrupted();
    run_fixtures(false);
    for (std::size_t test = 0; test < results_.size(); ++test)
      report_.tests[test] = outcome_of(test);
    return std::move(report_);
  }

 private:
  /// What a job is doing.
  struct Slot {
    Work work = {};
    Allotment allotment = {};
    double planned_ms = 0;
    std::optional<FuzzResult::Saved> replayed = {};
  };

  double seconds_so_far() const { return milliseconds_in(Clock::now() - started_) / 1000; }
  double left_ms() const { return 1000 * (plan_.seconds - seconds_so_far()); }
  std::string order_file(std::size_t job) const {
    return fmt::format("{}/job-{}", folder_.path(), job);
  }

  void run_fixtures(bool sets_up) {
    std::vector<std::size_t> chosen;
    for (std::size_t test = results_.size(); test < tests_.size(); ++test) {
      if (items_of(tests_[test], "FIXTURES_CLEANUP").empty() != sets_up) continue;
      report_.tests[test] = unrun_outcome(
          tests_[test], tests_[test].test->disabled ? Status::disabled : Status::stale, "not run");
      if (!tests_[test].test->disabled && !pool_.interrupted()) chosen.push_back(test);
    }
    if (chosen.empty()) return;
    run_round(context_, chosen, seed_, false, [&](std::size_t test, Outcome outcome) {
      if (sets_up && is_bad(outcome.status))
        obstacle_ = fmt::format("not run: the fixture {} failed", outcome.name);
      report_.tests[test] = std::move(outcome);
    });
  }

  void start_turns() {
    for (std::size_t job = 0; job < pool_.size() && !is_stopping(); ++job) {
      if (pool_.is_busy(job)) continue;
      for (const std::size_t test : shares_.candidates(left_ms())) {
        if (is_refused(test)) continue;
        queue_.add_first({.suite = lanes_.of(test), .test = test});
        const std::optional<Work> work =
            queue_.take(job, [&](std::size_t lane) { return lanes_.can_allot(lane); });
        queue_.clear();
        if (!work) continue;
        start_turn(job, *work);
        break;
      }
    }
  }

  bool is_stopping() const {
    return pool_.interrupted() || (plan_.options.fail_fast && has_failure_);
  }

  bool is_refused(std::size_t test) {
    Outcome outcome{.status = Status::skipped, .skip_reason = reason_not_to_fuzz(tests_[test])};
    const bool needs_fixture = !items_of(tests_[test], "FIXTURES_REQUIRED").empty();
    const std::string obstacle =
        needs_fixture && !obstacle_.empty() ? obstacle_ : obstacle_to_start(tests_[test]);
    if (outcome.skip_reason.empty() && obstacle.empty()) return false;
    if (outcome.skip_reason.empty()) fail_outcome(outcome, obstacle);
    results_[test].add_turn(std::move(outcome), std::nullopt, false);
    shares_.retire(test);
    return true;
  }

  void assign(std::size_t job, Assigner& assigner, const SelectedTest& test,
              std::vector<std::string> variables, Assignment assignment) {
    const Slot& slot = slots_[job];
    std::ranges::copy(slot.allotment.variables, std::back_inserter(variables));
    const Suite& suite = assigner.suite_for(slot.work.test, variables);
    if (suite.file != test.suite->suite.file) variant_files_.insert(suite.file);
    assignment.request.warm_point = WarmPoint::none;
    std::erase_if(assignment.properties,
                  [](const Record& property) { return property.key.starts_with("TIMEOUT"); });
    // It is only a part of the test, so no outcome file hears of it.
    assignment.place.name.clear();
    assignment.is_provisional = true;
    pool_.assign(job, suite, {std::move(assignment)});
  }

  void start_turn(std::size_t job, const Work& work) {
    const std::size_t test = work.test;
    const Suite& own_suite = plan_.chosen[test].suite->suite;
    const TurnAccount& total = results_[test].total();
    const bool is_first = !shares_.has_had_turn(test);
    slots_[job] = {work, lanes_.allot(work.suite), shares_.begin_turn(test, left_ms())};
    const TurnOrder order{
        .suite = own_suite.id,
        .shared_folder = fmt::format("{}/property-{}", folder_.path(), test),
        .corpus_folder = plan_.corpus_folder,
        .regression_dir = own_suite.regression_dir,
        .is_first = is_first,
        .reads_seeds = !total.has_read_seeds,
        .seed =
            stable_hash(fmt::format("{} {} {}", seed_, tests_[test].test->name, turns_[test]++)),
        .search_ms = static_cast<std::int64_t>(slots_[job].planned_ms),
        .shrink_ms = static_cast<std::int64_t>(1000 * std::clamp(plan_.seconds / 6, 10.0, 60.0)),
        .heap_bytes = heap_limit_of(own_suite),
        .cases = total.cases,
        .processor_ms = total.processor_ms,
        .slowest_case_ms = total.slowest_case_ms};
    write_order(order_file(job), order);
    Assignment assignment = assigner_.assignment_for(test);
    assignment.limit_ms = limit_of_turn(order, own_suite);
    assign(job, assigner_, tests_[test],
           variables_of_turn(order_file(job), order, tests_[test].suite->suite),
           std::move(assignment));
  }

  /// False when it is not to be run.
  bool start_replay(std::size_t job, const FuzzResult::Saved& saved) {
    const std::size_t test = slots_[job].work.test;
    const Suite& suite = plan_.chosen[test].suite->suite;
    const std::string file = os::absolute_path(saved.path, suite.package_dir);
    if (!os::is_regular_file(file) || os::read_file(file) != saved.content) return false;
    const FailureKind kind = results_[test].failures()[saved.failure].kind;
    if (kind == FailureKind::memory && suite.memory_limit_bytes == 0) {
      results_[test].add_replay(saved, std::nullopt);
      return false;
    }
    Assignment assignment = own_assigner_.assignment_for(test);
    if (kind == FailureKind::timeout) assignment.limit_ms = hang_replay_ms;
    slots_[job].replayed = saved;
    assign(job, own_assigner_, plan_.chosen[test],
           {fmt::format("{}={}", replay_variable, saved.path)}, std::move(assignment));
    return true;
  }

  void take_outcome(std::size_t job, Outcome outcome) {
    Slot& slot = slots_[job];
    const std::size_t test = slot.work.test;
    FuzzResult& result = results_[test];
    if (const auto saved = std::exchange(slot.replayed, std::nullopt)) {
      if (!pool_.interrupted()) result.add_replay(*saved, outcome);
    } else {
      const std::optional<TurnAccount> account = read_account(order_file(job));
      const std::size_t known = result.failures().size();
      const double taken_ms = outcome.duration_ms;
      const auto found = result.add_turn(std::move(outcome), account, pool_.interrupted());
      const bool has_failed = result.failures().size() > known;
      if (has_failed) status_.say_failed(tests_[test].test->name, result.failures()[known]);
      has_failure_ = has_failure_ || has_failed;
      shares_.end_turn(test, slot.planned_ms, taken_ms,
                       has_failed || (account && account->gains > 0));
      if (!result.can_go_on()) shares_.retire(test);
      if (found && !pool_.interrupted() && start_replay(job, *found)) return;
    }
    queue_.finish(slot.work);
    lanes_.give_back(slot.allotment);
  }

  void show_status() {
    std::vector<PropertyStatus> all;
    for (std::size_t test = 0; test < results_.size(); ++test) {
      all.push_back(
          {tests_[test].test->name, results_[test].total(), results_[test].failures().size()});
    }
    for (std::size_t job = 0; job < pool_.size(); ++job) {
      if (!pool_.is_busy(job) || slots_[job].replayed) continue;
      PropertyStatus& status = all[slots_[job].work.test];
      const TurnAccount running = read_account(order_file(job)).value_or(TurnAccount());
      ++status.jobs;
      status.account.cases += running.cases;
      status.account.edges = std::max(status.account.edges, running.edges);
      status.account.inputs = std::max(status.account.inputs, running.inputs);
      status.account.is_shrinking = status.account.is_shrinking || running.is_shrinking;
    }
    status_.show(std::move(all), seconds_so_far(), plan_.seconds);
  }

  Outcome outcome_of(std::size_t test) {
    Assignment again = own_assigner_.assignment_for(test);
    if (!results_[test].fails_in_own_build()) {
      again.rerun.at(1) = "fuzz";
      again.rerun.insert(again.rerun.end(), plan_.arguments.begin(), plan_.arguments.end());
    }
    Outcome outcome = std::move(results_[test]).finish(is_stopping());
    add_rerun(outcome, again);
    return outcome;
  }

  const CampaignPlan& plan_;
  FuzzStatus& status_;
  os::TemporaryFolder folder_{sandbox_root()};
  std::vector<SelectedTest> tests_;  ///< Instrumented: the properties, and then their fixtures.
  std::string no_levels_;
  History history_;
  JobPool pool_;
  RunContext context_;
  RunContext own_context_;
  std::uint64_t seed_;
  Assigner assigner_;
  Assigner own_assigner_;
  Lanes lanes_;
  WorkQueue queue_;
  TimeShares shares_;
  std::vector<Slot> slots_;
  std::vector<FuzzResult> results_;
  std::map<std::size_t, std::size_t> turns_;
  std::set<std::string> variant_files_;
  std::string obstacle_;
  bool has_failure_ = false;
  Clock::time_point started_;
  RunReport report_{.jobs = static_cast<int>(pool_.size()),
                    .added = tests_.size() - plan_.chosen.size()};
};

}  // namespace

RunReport run_campaign(const CampaignPlan& plan, FuzzStatus& status) {
  return Campaign(plan, status).run();
}

}  // namespace assay::detail
