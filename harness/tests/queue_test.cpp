#include "run/queue.hpp"

#include <gmock/gmock.h>

#include <assay/property.hpp>
#include <map>

namespace assay::detail {
namespace {

std::size_t test_taken(WorkQueue& queue, std::size_t job) {
  const Work work = queue.take(job).value_or(Work{.test = SIZE_MAX});
  queue.finish(work);
  return work.test;
}

TEST(WorkQueue, TheHighestPriorityGoesFirstWhateverItsSuite) {
  WorkQueue queue({{}, {}}, 1);
  queue.fill({{.suite = 0, .test = 0},
              {.suite = 0, .test = 1, .priority = 20},
              {.suite = 1, .test = 2, .priority = 90}});
  for (const std::size_t expected : {2U, 1U, 0U}) EXPECT_EQ(test_taken(queue, 0), expected);
}

TEST(WorkQueue, JobsKeepToSuitesOfTheirOwn) {
  WorkQueue queue({{}, {}}, 2);
  queue.fill({{0, 0}, {0, 1}, {1, 2}, {1, 3}});
  EXPECT_EQ(test_taken(queue, 0), 0U);
  EXPECT_EQ(test_taken(queue, 1), 2U);
  EXPECT_EQ(test_taken(queue, 1), 3U);
  EXPECT_EQ(test_taken(queue, 1), 1U);
}

Demands any_demands(Choices& c) {
  Demands demands;
  if (c.boolean()) demands.locks.push_back(c.string(1, "ab"));
  demands.processors = c.integer<std::size_t>(1, 5);
  demands.serial = c.integer(0, 4) == 4;
  return demands;
}

void expect_demands_met(const std::map<std::size_t, Work>& running,
                        const std::vector<Demands>& suites, std::size_t jobs) {
  std::size_t processors = 0;
  std::set<std::string> locks;
  for (const auto& [job, work] : running) {
    const Demands& demands = suites[work.suite];
    processors += std::min(demands.processors, jobs);
    EXPECT_TRUE(!demands.serial || running.size() == 1);
    for (const std::string& lock : demands.locks) EXPECT_TRUE(locks.insert(lock).second);
  }
  EXPECT_LE(processors, jobs);
}

TEST_PROPERTY(WorkQueue, RunsEachTestOnceAndWithinItsDemands, (Choices & c)) {
  const auto suites = c.list(1, 4, any_demands);
  const auto jobs = c.integer<std::size_t>(1, 4);
  std::vector<Work> all(c.integer<std::size_t>(0, 20));
  for (std::size_t i = 0; i < all.size(); ++i) {
    all[i].suite = c.integer<std::size_t>(0, suites.size() - 1);
    all[i].test = i;
    all[i].priority = c.integer(0, 2);
  }
  WorkQueue queue(suites, jobs);
  queue.fill(all);
  std::map<std::size_t, Work> running;
  std::vector<int> runs(all.size());
  while (true) {
    for (std::size_t job = 0; job < jobs; ++job) {
      if (const auto work = running.contains(job) ? std::nullopt : queue.take(job))
        running[job] = *work;
    }
    expect_demands_met(running, suites, jobs);
    if (running.empty()) break;
    const auto ended =
        std::next(running.begin(), c.integer<std::ptrdiff_t>(0, std::ssize(running) - 1));
    ++runs[ended->second.test];
    if (const auto next = c.boolean() ? queue.take_after(ended->second) : std::nullopt) {
      ended->second = *next;
    } else {
      queue.finish(ended->second);
      running.erase(ended);
    }
  }
  EXPECT_THAT(runs, testing::Each(1));
}

}  // namespace
}  // namespace assay::detail
