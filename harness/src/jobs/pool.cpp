#include "pool.hpp"

#include <algorithm>
#include <map>

#include "assay/base/format.hpp"
#include "assay/outcome/archive.hpp"
#include "assay/supervisor/supervisor.hpp"
#include "assay/system/process_tree.hpp"

namespace assay::detail {

JobPool::JobPool(std::size_t size, std::optional<int> relay) : jobs_(size), relay_(relay) {}

JobPool::~JobPool() {
  for (Job& job : jobs_) {
    if (job.process && job.assignment) job.process->signal(SIGTERM);
    job.channel.close();
  }
  for (Job& job : jobs_) {
    if (job.process) job.process->wait();
  }
  interrupts_.received();
}

bool JobPool::any_busy() const {
  return std::ranges::any_of(jobs_, [](const Job& job) { return job.assignment.has_value(); });
}

void JobPool::start(Job& job) const {
  auto [own, theirs] = os::Channel::make_pair();
  // Its own group, so that it can still clean up when this process's group is killed.
  os::Spawn how{.arguments = {os::own_executable(), "job", std::to_string(theirs.descriptor())},
                .output = relay_.value_or(os::Spawn::null),
                .shared = {theirs.descriptor()},
                .own_group = true};
  if (relay_) how.arguments.emplace_back("--relay");
  job.process.emplace(os::spawn(how));
  job.channel = std::move(own);
}

void JobPool::assign(std::size_t index, const Suite& suite, Assignment assignment) {
  Job& job = jobs_[index];
  if (!job.process) start(job);
  assignment.job = static_cast<int>(index) + 1;
  assignment.request.suite_file = suite.file;
  // If the job has died, `wait` finds that out.
  job.channel.send(to_binary(assignment));
  job.suite = &suite;
  job.assignment = std::move(assignment);
}

RunResult JobPool::take_result(Job& job) {
  const Assignment assignment = std::exchange(job.assignment, std::nullopt).value_or(Assignment());
  if (const auto message = job.channel.receive()) return from_binary<RunResult>(*message);
  const os::ExitStatus status = job.process ? job.process->wait() : os::ExitStatus();
  job.process.reset();
  job.channel.close();
  sweep_abandoned();
  RunResult result{blank_outcome(*job.suite, assignment)};
  result.outcome.failures.push_back(
      {.message =
           interrupted_ ? "interrupted" : "the test's supervisor ended with " + status.describe(),
       .file = assignment.place.file,
       .line = assignment.place.line});
  save_outcome(result.outcome, *job.suite, assignment);
  return result;
}

std::vector<JobPool::Finished> JobPool::wait(std::chrono::milliseconds limit) {
  std::vector<os::Interest> interests;
  interests.reserve(jobs_.size() + 1);
  for (const Job& job : jobs_)
    interests.push_back({job.assignment ? job.channel.descriptor() : -1});
  interests.push_back({interrupts_.descriptor()});
  os::wait_for(interests, limit);
  if (interests.back().ready && interrupts_.received() != 0) {
    interrupted_ = true;
    for (const Job& job : jobs_) {
      if (job.process) job.process->signal(interrupts_.received());
    }
  }
  std::vector<Finished> finished;
  for (std::size_t i = 0; i < jobs_.size(); ++i) {
    if (interests[i].ready) finished.push_back({i, take_result(jobs_[i])});
  }
  return finished;
}

void serve_pool(os::Channel channel, bool relay) {
  Supervisor supervisor(relay ? Relay::everything : Relay::nothing, false);
  os::end_with_parent(SIGTERM);
  std::map<std::string, Suite> suites;
  while (const auto message = channel.receive()) {
    const auto assignment = from_binary<Assignment>(*message);
    auto suite = suites.find(assignment.request.suite_file);
    if (suite == suites.end()) {
      const std::string& file = assignment.request.suite_file;
      suite = suites.emplace(file, load_suite(file)).first;
    }
    channel.send(to_binary(supervisor.run(suite->second, assignment).value_or(RunResult())));
  }
}

}  // namespace assay::detail
