#include "round.hpp"

#include <map>

#include "../project/ctest_properties.hpp"
#include "assay/base/text.hpp"
#include "assay/outcome/combine.hpp"
#include "assigner.hpp"
#include "queue.hpp"

namespace assay::detail {
namespace {

Demands demands_of(const Suite& suite) {
  return {.locks = suite.resource_locks,
          .processors = parse_unsigned(suite.property("PROCESSORS")).value_or(1),
          .serial = is_on(suite.property("RUN_SERIAL"))};
}

class Round {
 public:
  Round(RunContext& context, std::uint64_t seed, Finish finish)
      : context_(context),
        finish_(finish),
        assigner_(context, seed),
        queue_(all_demands(context.project), context.pool.size()),
        lines_(context.pool.size()),
        selected_in_suite_(context.project.suites.size()) {}

  void run(const std::vector<std::size_t>& chosen) {
    std::vector<Work> work;
    work.reserve(chosen.size());
    for (const std::size_t test : chosen) {
      const auto suite =
          static_cast<std::size_t>(context_.tests[test].suite - context_.project.suites.data());
      ++selected_in_suite_[suite];
      work.push_back({.suite = suite,
                      .test = test,
                      .priority = context_.history.priority(context_.tests[test].test->name)});
    }
    queue_.fill(std::move(work));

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
  };

  struct Table {
    Assignment assignment;
    RunResult announced;
    std::vector<std::optional<Outcome>> rows;
    std::size_t left;
  };

  static std::vector<Demands> all_demands(const Project& project) {
    std::vector<Demands> demands;
    demands.reserve(project.suites.size());
    for (const ListedSuite& listed : project.suites) demands.push_back(demands_of(listed.suite));
    return demands;
  }

  const Suite& suite_of(std::size_t test) const { return context_.tests[test].suite->suite; }

  Assignment assignment_for(const Work& work) {
    if (work.row) {
      const Table& table = tables_.at(work.test);
      return row_assignment(table.assignment, table.announced, *work.row);
    }
    Assignment assignment = assigner_.assignment_for(work.test);
    if (selected_in_suite_[work.suite] == 1) assignment.request.warm_point = WarmPoint::none;
    return assignment;
  }

  void start_work() {
    JobPool& pool = context_.pool;
    if (stopping_ || pool.interrupted()) queue_.clear();
    for (std::size_t job = 0; job < pool.size() && !queue_.empty(); ++job) {
      const std::optional<Work> work = pool.is_busy(job) ? std::nullopt : queue_.take(job);
      if (!work) continue;
      Assignment assignment = assignment_for(*work);
      lines_[job] = {.work = {*work},
                     .is_quick = assignment.request.warm_point != WarmPoint::none &&
                                 !context_.options.fail_fast};
      context_.observer.job_started(static_cast<int>(job) + 1, assignment.place.name);
      pool.assign(job, suite_of(work->test), {std::move(assignment)});
    }
    for (std::size_t job = 0; job < pool.size(); ++job) lengthen_line(job);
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
    if (!more.empty()) context_.pool.assign(job, suite_of(line.work.back().test), std::move(more));
  }

  void take_news(JobPool::News news) {
    Line& line = lines_[news.job];
    const int job = static_cast<int>(news.job) + 1;
    for (RunResult& result : news.results) {
      const Work work = line.work.front();
      line.work.pop_front();
      context_.observer.job_finished(job);
      if (line.work.empty()) {
        queue_.finish(work);
      } else {
        context_.observer.job_started(job, name_of(line.work.front()));
      }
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
      Table& table = tables_.at(work.test);
      table.rows[*work.row] = std::move(result.outcome);
      work.row.reset();
      if (--table.left == 0) take_attempt(work, close_table(work.test));
    } else if (const std::size_t count = result.rows.size(); count > 0) {
      tables_.emplace(work.test, Table{assigner_.assignment_for(work.test), std::move(result),
                                       std::vector<std::optional<Outcome>>(count), count});
      for (work.row = count; *work.row > 0;) {
        --*work.row;
        queue_.add_first(work);
      }
    } else {
      take_attempt(work, std::move(result.outcome));
    }
  }

  Outcome close_table(std::size_t test) {
    Table table = std::move(tables_.extract(test).mapped());
    std::vector<Outcome> rows;
    for (std::optional<Outcome>& row : table.rows) {
      if (row) rows.push_back(std::move(*row));
    }
    Outcome outcome =
        with_rows(std::move(table.announced.outcome), std::move(rows), table.rows.size());
    save_outcome(outcome, suite_of(test), table.assignment);
    return outcome;
  }

  void take_attempt(const Work& work, Outcome outcome) {
    if (outcome.status == Status::failed && !stopping_ && !context_.pool.interrupted()) {
      std::vector<Outcome>& earlier = attempts_[work.test];
      if (earlier.size() < context_.options.retries.value_or(0)) {
        earlier.push_back(std::move(outcome));
        return queue_.add_first(work);
      }
      stopping_ = context_.options.fail_fast;
    }
    finish_test(work.test, std::move(outcome));
  }

  void finish_test(std::size_t test, Outcome outcome) {
    if (auto earlier = attempts_.extract(test); earlier && !earlier.mapped().empty()) {
      outcome = with_attempts(std::move(outcome), std::move(earlier.mapped()));
      save_outcome(outcome, suite_of(test), assigner_.assignment_for(test));
    }
    finish_(test, std::move(outcome));
  }

  /// Tests whose rows or next attempt never started.
  void finish_cut_short() {
    while (!tables_.empty()) {
      const std::size_t test = tables_.begin()->first;
      finish_test(test, close_table(test));
    }
    while (!attempts_.empty()) {
      auto& [test, earlier] = *attempts_.begin();
      Outcome last = std::move(earlier.back());
      earlier.pop_back();
      finish_test(test, std::move(last));
    }
  }

  RunContext& context_;
  Finish finish_;
  Assigner assigner_;
  WorkQueue queue_;
  std::vector<Line> lines_;
  std::vector<std::size_t> selected_in_suite_;
  std::map<std::size_t, Table> tables_;
  std::map<std::size_t, std::vector<Outcome>> attempts_;
  bool stopping_ = false;
};

}  // namespace

void run_round(RunContext& context, const std::vector<std::size_t>& chosen, std::uint64_t seed,
               Finish finish) {
  Round(context, seed, finish).run(chosen);
}

}  // namespace assay::detail
