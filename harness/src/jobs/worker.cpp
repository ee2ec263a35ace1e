#include "worker.hpp"

#include <algorithm>
#include <map>

#include "assay/interleave/explore.hpp"
#include "assay/outcome/archive.hpp"
#include "assay/supervisor/ctest_entry.hpp"
#include "assay/supervisor/supervisor.hpp"
#include "assay/system/instruments.hpp"
#include "assay/system/process.hpp"
#include "input_recorder.hpp"
#include "pool.hpp"

namespace assay::detail {
namespace {

class Worker {
 public:
  Worker(os::Channel channel, bool relay, std::string watched_state_dir)
      : channel_(std::move(channel)),
        supervisor_(relay ? Relay::everything : Relay::nothing, false),
        state_dir_(std::move(watched_state_dir)),
        recorder_(state_dir_.empty() ? nullptr : &InputRecorder::start()) {
    if (recorder_ != nullptr) recorder_->take_files(state_dir_);
  }

  void run() {
    const auto while_running = [this] { give_back(); };
    while (!line_.empty() || receive()) {
      const Assignment assignment = std::move(line_.front());
      line_.pop_front();
      const Suite& suite = suite_of(assignment);
      auto result = assignment.interleaving
                        ? interleave::explore(supervisor_, suite, assignment, while_running)
                        : run_with_properties(supervisor_, suite, assignment, while_running);
      const bool passed = result->outcome.status == Status::passed && result->rows.empty();
      news_.results.push_back(std::move(*result));
      // Each message wakes the scheduler. It need only hear in time to fill the line again.
      if (line_.size() <= 1 || !passed) send();
      if (supervisor_.was_interrupted()) return refuse_the_rest();
    }
  }

 private:
  const Suite& suite_of(const Assignment& assignment) {
    const std::string& file = assignment.request.suite_file;
    const auto known = suites_.find(file);
    return (known != suites_.end() ? known : suites_.emplace(file, load_suite(file)).first)->second;
  }

  bool receive() {
    const auto message = channel_.receive();
    if (message)
      std::ranges::move(from_binary<std::vector<Assignment>>(*message), std::back_inserter(line_));
    return message.has_value();
  }

  void send() {
    if (news_.results.empty() && news_.returned == 0) return;
    if (recorder_ != nullptr) news_.inputs = recorder_->take_files(state_dir_);
    channel_.send(to_binary(std::exchange(news_, {})));
  }

  /// No test waits behind a slow one while another job could run it.
  void give_back() {
    os::Interest more{channel_.descriptor()};
    os::wait_for({&more, 1}, {});
    if (more.ready || channel_.has_message()) receive();
    news_.returned = std::exchange(line_, {}).size();
    send();
  }

  /// After an interrupt, each gets the outcome of a test that has not run.
  void refuse_the_rest() {
    do {
      for (const Assignment& assignment : std::exchange(line_, {})) {
        news_.results.push_back({blank_outcome(suite_of(assignment), assignment)});
        news_.results.back().outcome.status = Status::stale;
        news_.results.back().outcome.failures = {{.message = "not run: the run was interrupted"}};
      }
      send();
    } while (receive());
  }

  os::Channel channel_;
  Supervisor supervisor_;
  std::string state_dir_;
  InputRecorder* recorder_;
  std::map<std::string, Suite> suites_;
  std::deque<Assignment> line_;
  JobPool::News news_;
};

}  // namespace

void serve_pool(os::Channel channel, bool relay, const std::string& watched_state_dir) {
  {
    Worker worker(std::move(channel), relay, watched_state_dir);
    os::end_with_parent(SIGTERM);
    worker.run();
  }
  os::write_coverage();
  os::exit_now(0);
}

}  // namespace assay::detail
