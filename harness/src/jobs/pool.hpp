// The processes that do a run's work. Each job is `assay job`: a supervisor of its own, with its
// own TMPDIR and warm parent, which takes one assignment at a time.
#pragma once

#include <chrono>
#include <optional>
#include <vector>

#include "assay/supervisor/assignment.hpp"
#include "assay/system/channel.hpp"
#include "assay/system/process.hpp"
#include "assay/system/signals.hpp"

namespace assay::detail {

class JobPool {
 public:
  /// Where the tests' output goes as it comes, if anywhere: a descriptor.
  JobPool(std::size_t size, std::optional<int> relay);
  /// Waits until each job has cleaned up.
  ~JobPool();
  JobPool(const JobPool&) = delete;
  JobPool& operator=(const JobPool&) = delete;

  std::size_t size() const { return jobs_.size(); }
  bool is_busy(std::size_t job) const { return jobs_[job].assignment.has_value(); }
  bool any_busy() const;
  /// Starts the job's process if it has none.
  void assign(std::size_t job, const Suite& suite, Assignment assignment);

  struct Finished {
    std::size_t job;
    RunResult result;
  };
  /// Waits up to `limit`. A job that died gives a failed outcome. After Ctrl-C or SIGTERM the
  /// running tests are ended, and their outcomes come soon.
  std::vector<Finished> wait(std::chrono::milliseconds limit);
  bool interrupted() const { return interrupted_; }

 private:
  struct Job {
    std::optional<os::Child> process;
    os::Channel channel;
    const Suite* suite = nullptr;
    std::optional<Assignment> assignment;
  };
  void start(Job& job) const;
  RunResult take_result(Job& job);

  os::Interrupts interrupts_;
  std::vector<Job> jobs_;
  std::optional<int> relay_;
  bool interrupted_ = false;
};

/// The life of a job's process: works for the pool at the other end of `channel` until that closes.
void serve_pool(os::Channel channel, bool relay);

}  // namespace assay::detail
