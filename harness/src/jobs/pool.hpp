// The processes that do a run's work. Each job is `assay job`: a supervisor of its own, with its
// own TMPDIR and warm parent, which runs one assignment at a time. A test that is to run as under
// CTest takes a job's place, but not its process.
#pragma once

#include <chrono>
#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "../project/input_states.hpp"
#include "assay/supervisor/assignment.hpp"
#include "assay/system/channel.hpp"
#include "assay/system/process.hpp"
#include "assay/system/signals.hpp"
#include "plain_run.hpp"

namespace assay::detail {

class JobPool {
 public:
  /// `relay` is a descriptor for the tests' output as it comes, if that is wanted. `options`
  /// are those of `assay job`.
  JobPool(std::size_t size, std::optional<int> relay, std::vector<std::string> options = {});
  /// Waits until each job has cleaned up.
  ~JobPool();
  JobPool(const JobPool&) = delete;
  JobPool& operator=(const JobPool&) = delete;

  std::size_t size() const { return jobs_.size(); }
  bool is_busy(std::size_t job) const { return !jobs_[job].assigned.empty() || jobs_[job].plain; }
  bool any_busy() const;
  /// Adds to the end of the job's line, and starts its process if it has none. A busy job can be
  /// given more of the same suite, so that it never waits between quick tests.
  void assign(std::size_t job, const Suite& suite, std::vector<Assignment> assignments);
  /// For a job that is not busy.
  void assign(std::size_t job, PlainTest test);

  struct News {
    std::size_t job = 0;
    /// Of the first assignments in its line.
    std::vector<RunResult> results = {};
    /// Its next is running long, so it gives back this many of those that follow that one.
    std::size_t returned = 0;
    /// Of a listing, or of tests that are watched.
    std::optional<AnswerInputs> inputs = {};
  };
  /// Waits up to `limit`. A job that died gives failed outcomes. After Ctrl-C or SIGTERM the
  /// running tests are ended, and their outcomes come soon.
  std::vector<News> wait(std::chrono::milliseconds limit);
  bool interrupted() const { return interrupted_; }

 private:
  struct Job {
    std::optional<os::Child> process;
    os::Channel channel;
    const Suite* suite = nullptr;
    std::deque<Assignment> assigned;
    std::unique_ptr<PlainRun> plain;
  };
  void start(Job& job) const;
  News take_news(Job& job) const;
  News bury(Job& job) const;
  void pass_on_interrupt();
  std::optional<Outcome> poll_plain(Job& job, bool is_readable);

  os::Interrupts interrupts_;
  std::vector<Job> jobs_;
  std::optional<int> relay_;
  std::vector<std::string> options_;
  /// Pinning helps only a run that has a job for each processor.
  bool pins_;
  bool interrupted_ = false;
  /// The process groups that plain tests have left running. An interrupt keeps the fixtures that
  /// would end them from running.
  std::vector<int> groups_left_;
};

void fields(Archive& archive, JobPool::News& news);

}  // namespace assay::detail
