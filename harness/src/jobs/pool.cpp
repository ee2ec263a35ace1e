#include "pool.hpp"

#include <algorithm>

#include "assay/outcome/archive.hpp"
#include "assay/supervisor/endings.hpp"
#include "assay/supervisor/sandbox.hpp"
#include "assay/system/process_tree.hpp"

namespace assay::detail {

void fields(Archive& archive, JobPool::News& news) {
  archive.field("results", news.results);
  archive.field("returned", news.returned);
  archive.sparse("inputs", news.inputs);
}

JobPool::JobPool(std::size_t size, std::optional<int> relay, std::vector<std::string> options)
    : jobs_(size),
      relay_(relay),
      options_(std::move(options)),
      pins_(size >= static_cast<std::size_t>(os::processor_count())) {}

JobPool::~JobPool() {
  for (Job& job : jobs_) {
    if (job.process && !job.assigned.empty()) job.process->signal(SIGTERM);
    job.channel.close();
  }
  for (Job& job : jobs_) {
    if (job.process) job.process->wait();
  }
  interrupts_.received();
}

bool JobPool::any_busy() const {
  return std::ranges::any_of(jobs_,
                             [](const Job& job) { return !job.assigned.empty() || job.plain; });
}

void JobPool::start(Job& job) const {
  auto [own, theirs] = os::Channel::make_pair();
  // Its own group, so that it can still clean up when this process's group is killed.
  os::Spawn how{.arguments = {os::own_executable(), "job", std::to_string(theirs.descriptor())},
                .output = relay_.value_or(os::Spawn::null),
                .shared = {theirs.descriptor()},
                .own_group = true};
  if (relay_) how.arguments.emplace_back("--relay");
  if (!Contents::kept_file().empty()) {
    Contents::of_this_thread().save();
    how.arguments.insert(how.arguments.end(), {"--contents", Contents::kept_file()});
  }
  how.arguments.insert(how.arguments.end(), options_.begin(), options_.end());
  job.process.emplace(os::spawn(how));
  job.channel = std::move(own);
}

void JobPool::assign(std::size_t index, const Suite& suite, std::vector<Assignment> assignments) {
  Job& job = jobs_[index];
  if (!job.process) start(job);
  for (Assignment& assignment : assignments) {
    assignment.job = static_cast<int>(index) + 1;
    assignment.request.suite_file = suite.file;
    if (pins_) assignment.request.processor = static_cast<int>(index);
  }
  // If the job has died, `wait` finds that out.
  job.channel.send(to_binary(assignments));
  job.suite = &suite;
  std::ranges::move(assignments, std::back_inserter(job.assigned));
}

void JobPool::assign(std::size_t job, PlainTest test) {
  test.outcome.job = static_cast<int>(job) + 1;
  jobs_[job].plain = std::make_unique<PlainRun>(std::move(test), relay_);
}

std::optional<Outcome> JobPool::poll_plain(Job& job, bool is_readable) {
  std::optional<Outcome> outcome = job.plain->poll(is_readable);
  if (!outcome) return outcome;
  // The number of a group that has ended may become another's.
  groups_left_.push_back(job.plain->group());
  std::erase_if(groups_left_, [](int group) { return !os::signal_group(group, 0); });
  job.plain.reset();
  return outcome;
}

void JobPool::pass_on_interrupt() {
  const int signal = interrupts_.received();
  interrupted_ = true;
  for (const Job& job : jobs_) {
    if (job.process) job.process->signal(signal);
    if (job.plain) job.plain->interrupt(signal);
  }
  for (const int group : std::exchange(groups_left_, {})) os::signal_group(group, SIGTERM);
}

JobPool::News JobPool::take_news(Job& job) const {
  const auto message = job.channel.receive();
  News news = message ? from_binary<News>(*message) : bury(job);
  auto& line = job.assigned;
  line.erase(line.begin(), line.begin() + std::ssize(news.results));
  if (news.returned > 0)
    line.erase(line.begin() + 1, line.begin() + 1 + static_cast<std::ptrdiff_t>(news.returned));
  return news;
}

JobPool::News JobPool::bury(Job& job) const {
  const os::ExitStatus status = job.process ? job.process->wait() : os::ExitStatus();
  job.process.reset();
  job.channel.close();
  sweep_abandoned();
  // Which of them it was running is not known, so none has passed.
  News news;
  for (const Assignment& assignment : job.assigned) {
    Outcome outcome = blank_outcome(*job.suite, assignment);
    fail_outcome(outcome, interrupted_ ? interruption().message
                                       : "the test's supervisor ended with " + status.describe());
    save_outcome(outcome, *job.suite, assignment);
    news.results.push_back({std::move(outcome)});
  }
  return news;
}

std::vector<JobPool::News> JobPool::wait(std::chrono::milliseconds limit) {
  std::vector<os::Interest> interests;
  interests.reserve(jobs_.size() + 1);
  std::chrono::microseconds longest = limit;
  for (const Job& job : jobs_) {
    interests.push_back({job.plain              ? job.plain->descriptor()
                         : job.assigned.empty() ? -1
                                                : job.channel.descriptor()});
    if (const auto due = job.plain ? job.plain->deadline() : std::nullopt) {
      const auto left = std::chrono::ceil<std::chrono::microseconds>(*due - Clock::now());
      longest = std::clamp(left, {}, longest);
    }
  }
  interests.push_back({interrupts_.descriptor()});
  os::wait_for(interests, longest);
  if (interests.back().ready && interrupts_.received() != 0) pass_on_interrupt();
  std::vector<News> all;
  for (std::size_t i = 0; i < jobs_.size(); ++i) {
    if (jobs_[i].plain) {
      if (auto outcome = poll_plain(jobs_[i], interests[i].ready))
        all.push_back({i, {RunResult{std::move(*outcome)}}});
      continue;
    }
    for (bool more = interests[i].ready; more; more = jobs_[i].channel.has_message()) {
      all.push_back(take_news(jobs_[i]));
      all.back().job = i;
    }
  }
  return all;
}

}  // namespace assay::detail
