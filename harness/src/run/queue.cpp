#include "queue.hpp"

#include <algorithm>
#include <tuple>

namespace assay::detail {

WorkQueue::WorkQueue(std::vector<Demands> suites, std::size_t jobs) : last_suite_(jobs) {
  for (Demands& demands : suites) suites_.push_back({std::move(demands)});
}

void WorkQueue::fill(std::vector<Work> work) {
  std::ranges::stable_sort(work, std::ranges::greater(), &Work::priority);
  for (auto one = work.rbegin(); one != work.rend(); ++one) add_first(*one);
}

void WorkQueue::add_first(const Work& work) {
  suites_[work.suite].work.push_front(work);
  waiting_.insert(work.suite);
  if (work.priority > 0) ++with_priority_;
}

std::size_t WorkQueue::cost(const SuiteQueue& suite) const {
  const std::size_t all = last_suite_.size();
  return suite.demands.serial ? all : std::clamp<std::size_t>(suite.demands.processors, 1, all);
}

bool WorkQueue::can_start(std::size_t index, Allows allows) const {
  const SuiteQueue& suite = suites_[index];
  return !suite.work.empty() && processors_taken_ + cost(suite) <= last_suite_.size() &&
         std::ranges::none_of(
             suite.demands.locks,
             [&](const std::string& lock) { return locks_taken_.contains(lock); }) &&
         (!allows || allows(index));
}

std::optional<std::size_t> WorkQueue::choose(std::optional<std::size_t> current,
                                             Allows allows) const {
  if (with_priority_ == 0 && current && can_start(*current, allows)) return current;
  const auto rank = [&](std::size_t i) {
    return std::tuple(suites_[i].work.front().priority, i == current, suites_[i].jobs_on_it == 0);
  };
  std::optional<std::size_t> best;
  for (const std::size_t i : waiting_) {
    if (!can_start(i, allows)) continue;
    if (with_priority_ == 0 && suites_[i].jobs_on_it == 0) return i;
    if (!best || rank(i) > rank(*best)) best = i;
  }
  return best;
}

std::optional<Work> WorkQueue::take(std::size_t job, Allows allows) {
  std::optional<std::size_t>& current = last_suite_[job];
  const std::optional<std::size_t> chosen = choose(current, allows);
  if (!chosen) return std::nullopt;
  SuiteQueue& suite = suites_[*chosen];
  if (current) --suites_[*current].jobs_on_it;
  current = chosen;
  ++suite.jobs_on_it;
  processors_taken_ += cost(suite);
  locks_taken_.insert(suite.demands.locks.begin(), suite.demands.locks.end());
  return pop(*chosen);
}

std::optional<Work> WorkQueue::take_after(const Work& taken) {
  const std::deque<Work>& work = suites_[taken.suite].work;
  if (work.empty()) return std::nullopt;
  const Work& next = work.front();
  const bool is_in_order = with_priority_ == 0 || next.test == taken.test ||
                           (next.is_quick && next.priority == taken.priority);
  return is_in_order ? std::optional(pop(taken.suite)) : std::nullopt;
}

Work WorkQueue::pop(std::size_t suite) {
  std::deque<Work>& waiting = suites_[suite].work;
  const Work work = waiting.front();
  waiting.pop_front();
  if (waiting.empty()) waiting_.erase(suite);
  if (work.priority > 0) --with_priority_;
  return work;
}

void WorkQueue::finish(const Work& work) {
  const SuiteQueue& suite = suites_[work.suite];
  processors_taken_ -= cost(suite);
  for (const std::string& lock : suite.demands.locks) locks_taken_.erase(lock);
}

void WorkQueue::clear() {
  for (const std::size_t i : waiting_) suites_[i].work.clear();
  waiting_.clear();
  with_priority_ = 0;
}

}  // namespace assay::detail
