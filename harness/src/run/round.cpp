#include "round.hpp"

#include <algorithm>
#include <map>
#include <memory>

#include "../project/ctest_properties.hpp"
#include "../project/foreign.hpp"
#include "as_ctest.hpp"
#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/outcome/combine.hpp"
#include "assay/system/files.hpp"
#include "assigner.hpp"
#include "lanes.hpp"
#include "obstacles.hpp"
#include "ordering.hpp"
#include "priorities.hpp"
#include "queue.hpp"
#include "tables.hpp"

namespace assay::detail {
namespace {

std::string resource_spec_file_of(const RunContext& context) {
  if (!context.options.resource_spec_file.empty()) return context.options.resource_spec_file;
  const std::string file = value_of(context.project.records, "resource_spec_file");
  return file.empty() ? file : os::absolute_path(file, context.project.build_dir);
}

class Round {
 public:
  Round(RunContext& context, const std::vector<std::size_t>& chosen, std::uint64_t seed,
        bool fail_fast, Finish finish)
      : context_(context),
        finish_(finish),
        fail_fast_(fail_fast),
        assigner_(context, seed),
        ordering_(context.tests),
        priorities_(context, ordering_),
        lanes_(context.tests, chosen, context.pool.size(), resource_spec_file_of(context)),
        queue_(lanes_.demands(), context.pool.size()),
        lines_(context.pool.size()),
        is_chosen_(context.tests.size()) {
    for (const std::size_t test : chosen) is_chosen_[test] = true;
  }

  void run() {
    JobPool& pool = context_.pool;
    constexpr std::chrono::milliseconds tick_period{100};
    auto next_tick = Clock::now() + tick_period;
    for (start_work(); pool.any_busy(); start_work()) {
      for (JobPool::News& news : pool.wait(tick_period)) take_news(std::move(news));
      if (const auto now = Clock::now(); now >= next_tick) {
        context_.observer.tick();
        next_tick = now + tick_period;
      }
    }
    finish_cut_short();
  }

 private:
  /// What a job has been given: it is running the first.
  struct Line {
    std::deque<Work> work;
    bool is_quick = false;
    Allotment allotment = {};
    std::unique_ptr<AttemptAsCTest> as_ctest = {};
  };

  const Suite& suite_of(std::size_t test) const { return context_.tests[test].suite->suite; }

  Assignment assignment_for(const Work& work) {
    if (work.row) return tables_.assignment_for(work.test, *work.row);
    Assignment assignment = assigner_.assignment_for(work.test);
    if (lanes_.size_of(work.suite) == 1 && !assignment.interleaving)
      assignment.request.warm_point = WarmPoint::none;
    return assignment;
  }

  /// Queues the tests that no longer wait for any other.
  void queue_ready_tests() {
    std::vector<Work> work;
    for (auto ready = ordering_.take_ready(); !ready.empty(); ready = ordering_.take_ready()) {
      for (const std::size_t test : ready) {
        const std::vector<std::string>& set_ups = ordering_.failed_set_ups(test);
        if (!is_chosen_[test] || is_stopping()) {
          ordering_.finish(test, false);
        } else if (!set_ups.empty()) {
          refuse(test, fmt::format("not run: the fixture {} failed", join(set_ups, ", ")));
        } else if (std::string shortage = lanes_.shortage_of(lanes_.of(test)); !shortage.empty()) {
          refuse(test, std::move(shortage));
        } else {
          work.push_back({.suite = lanes_.of(test),
                          .test = test,
                          .priority = priorities_.of(test),
                          .is_quick = priorities_.is_known_quick(test)});
        }
      }
    }
    if (!work.empty()) queue_.fill(std::move(work));
  }

  /// Fails a test that cannot start.
  void refuse(std::size_t test, std::string reason) {
    const Assignment assignment = assigner_.assignment_for(test);
    Outcome outcome = blank_outcome(suite_of(test), assignment);
    fail_outcome(outcome, std::move(reason));
    save_outcome(outcome, suite_of(test), assignment);
    stopping_ = stopping_ || fail_fast_;
    finish_test(test, std::move(outcome));
  }

  bool is_stopping() const { return stopping_ || context_.pool.interrupted(); }

  std::optional<Work> take_work(std::size_t job) {
    queue_ready_tests();
    if (is_stopping()) queue_.clear();
    if (queue_.empty()) return std::nullopt;
    return queue_.take(job, [&](std::size_t lane) { return lanes_.can_allot(lane); });
  }

  void start_work() {
    const JobPool& pool = context_.pool;
    for (std::size_t job = 0; job < pool.size(); ++job) {
      while (const std::optional<Work> work = pool.is_busy(job) ? std::nullopt : take_work(job))
        start(job, *work);
    }
    queue_ready_tests();
    if (is_stopping()) queue_.clear();
    for (std::size_t job = 0; job < pool.size(); ++job) lengthen_line(job);
  }

  /// Another test may have built its executable since CTest looked for it.
  std::vector<std::string> command_of(const SelectedTest& test) const {
    const bool may_be_built = !property_of(test, "DEPENDS").empty() || context_.pool.size() == 1 ||
                              !property_of(test, "FIXTURES_REQUIRED").empty();
    if (!test.test->command.empty() || !is_foreign(test.suite->suite) || !may_be_built)
      return test.test->command;
    return ask_for_command(context_.project, test.test->name);
  }

  void start(std::size_t job, const Work& work) {
    const SelectedTest& test = context_.tests[work.test];
    const bool as_ctest = starts_as_under_ctest(test);
    std::vector<std::string> command = as_ctest ? command_of(test) : std::vector<std::string>();
    std::string obstacle = work.row ? "" : obstacle_to_start(test);
    if (obstacle.empty() && is_foreign(test.suite->suite) && command.empty())
      obstacle = "not run: CTest cannot find its executable";
    if (!obstacle.empty()) {
      queue_.finish(work);
      return refuse(work.test, std::move(obstacle));
    }
    Assignment assignment = assignment_for(work);
    Line& line = lines_[job] = {.work = {work}, .allotment = lanes_.allot(work.suite)};
    if (const auto& variables_for = context_.options.variables_for)
      std::ranges::move(variables_for(work.test), std::back_inserter(line.allotment.variables));
    context_.observer.job_started(static_cast<int>(job) + 1, assignment.place.name);
    if (as_ctest) {
      line.as_ctest = std::make_unique<AttemptAsCTest>(context_, test, std::move(assignment));
      return context_.pool.assign(job, line.as_ctest->plan(std::move(command), line.allotment));
    }
    line.is_quick = assignment.request.warm_point != WarmPoint::none && !fail_fast_ &&
                    !assignment.interleaving && !context_.has_copies() &&
                    property_of(test, "REQUIRED_FILES").empty();
    context_.pool.assign(job, assigner_.suite_for(work.test, line.allotment.variables),
                         {std::move(assignment)});
  }

  void lengthen_line(std::size_t job) {
    constexpr std::size_t longest = 12;
    constexpr std::size_t nearly_empty = 2;
    Line& line = lines_[job];
    if (!line.is_quick || line.work.empty() || line.work.size() > nearly_empty) return;
    std::vector<Assignment> more;
    while (line.work.size() < longest) {
      const std::optional<Work> next = queue_.take_after(line.work.back());
      if (!next) break;
      line.work.push_back(*next);
      more.push_back(assignment_for(*next));
    }
    if (more.empty()) return;
    const Suite& suite = assigner_.suite_for(line.work.back().test, line.allotment.variables);
    context_.pool.assign(job, suite, std::move(more));
  }

  void take_news(JobPool::News news) {
    Line& line = lines_[news.job];
    const int job = static_cast<int>(news.job) + 1;
    if (const auto& on_reads = context_.options.on_reads)
      on_reads(*context_.tests[line.work.front().test].suite, news.inputs.value_or(AnswerInputs()));
    for (RunResult& result : news.results) {
      const Work work = line.work.front();
      line.work.pop_front();
      context_.observer.job_finished(job);
      if (line.work.empty()) {
        queue_.finish(work);
        lanes_.give_back(line.allotment);
      } else {
        context_.observer.job_started(job, name_of(line.work.front()));
      }
      if (const auto attempt = std::move(line.as_ctest))
        result.outcome = attempt->finish(std::move(result.outcome));
      take_result(work, std::move(result));
    }
    for (std::size_t left = news.returned; left > 0; --left) {
      queue_.add_first(line.work[left]);
      line.work.erase(line.work.begin() + static_cast<std::ptrdiff_t>(left));
      line.is_quick = false;
    }
  }

  std::string name_of(const Work& work) {
    return work.row ? assignment_for(work).place.name : context_.tests[work.test].test->name;
  }

  void take_result(Work work, RunResult result) {
    context_.text_budget.fit(result.outcome);
    if (!result.fresh_reason.empty())
      assigner_.start_afresh(*context_.tests[work.test].suite, result.fresh_reason);
    if (!result.slow_reason.empty())
      assigner_.note_slowness(*context_.tests[work.test].suite, result.slow_reason);
    if (work.row) {
      const bool was_last = tables_.add_row(work.test, *work.row, std::move(result));
      work.row.reset();
      if (was_last) take_attempt(work, tables_.close(work.test, suite_of(work.test)));
    } else if (const std::size_t count = result.rows.size(); count > 0) {
      tables_.open(work.test, assigner_.assignment_for(work.test), std::move(result));
      for (work.row = count; *work.row > 0;) {
        --*work.row;
        queue_.add_first(work);
      }
    } else {
      take_attempt(work, std::move(result.outcome));
    }
  }

  void take_generated_resources(std::size_t test, Outcome& outcome) try {
    const std::string file = property_of(context_.tests[test], "GENERATED_RESOURCE_SPEC_FILE");
    if (!file.empty()) lanes_.use_spec_file(file);
  } catch (const Error& failed) {
    fail_outcome(outcome, failed.what());
    save_outcome(outcome, suite_of(test), assigner_.assignment_for(test));
  }

  void take_attempt(const Work& work, Outcome outcome) {
    if (!is_bad(outcome.status)) take_generated_resources(work.test, outcome);
    if (outcome.status == Status::failed && !is_stopping()) {
      std::vector<Outcome>& earlier = attempts_[work.test];
      if (earlier.size() < context_.options.retries.value_or(0)) {
        earlier.push_back(std::move(outcome));
        return queue_.add_first(work);
      }
      stopping_ = fail_fast_;
    }
    finish_test(work.test, std::move(outcome));
  }

  void finish_test(std::size_t test, Outcome outcome) {
    if (auto earlier = attempts_.extract(test); earlier && !earlier.mapped().empty()) {
      outcome = with_attempts(std::move(outcome), std::move(earlier.mapped()));
      save_outcome(outcome, suite_of(test), assigner_.assignment_for(test));
    }
    ordering_.finish(test, is_bad(outcome.status));
    finish_(test, std::move(outcome));
  }

  /// Tests whose rows or next attempt never started.
  void finish_cut_short() {
    while (const auto test = tables_.first())
      finish_test(*test, tables_.close(*test, suite_of(*test)));
    while (!attempts_.empty()) {
      auto& [test, earlier] = *attempts_.begin();
      Outcome last = std::move(earlier.back());
      earlier.pop_back();
      finish_test(test, std::move(last));
    }
  }

  RunContext& context_;
  Finish finish_;
  bool fail_fast_;
  Assigner assigner_;
  Ordering ordering_;
  Priorities priorities_;
  Lanes lanes_;
  WorkQueue queue_;
  std::vector<Line> lines_;
  std::vector<bool> is_chosen_;
  OpenTables tables_;
  std::map<std::size_t, std::vector<Outcome>> attempts_;
  bool stopping_ = false;
};

}  // namespace

void run_round(RunContext& context, const std::vector<std::size_t>& chosen, std::uint64_t seed,
               bool fail_fast, Finish finish) {
  Round(context, chosen, seed, fail_fast, finish).run();
}

}  // namespace assay::detail
