// Which test a free job takes next. It knows nothing of processes, only numbers.
#pragma once

#include <cstddef>
#include <deque>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "assay/base/function_ref.hpp"

namespace assay::detail {

/// What each test of one suite needs to itself while it runs.
struct Demands {
  std::vector<std::string> locks = {};
  std::size_t processors = 1;
  bool serial = false;
};

struct Work {
  std::size_t suite = 0;
  std::size_t test = 0;
  std::optional<std::size_t> row = {};
  /// Higher goes first. Work of no priority is quick, so there a job stays with the suite that it
  /// has a warm parent for, and else prefers one that no other job has.
  double priority = 0;
  /// It is quick in spite of a priority, so it may follow other work of that priority in a line.
  bool is_quick = false;
};

class WorkQueue {
 public:
  using Allows = FunctionRef<bool(std::size_t suite)>;

  WorkQueue(std::vector<Demands> suites, std::size_t jobs);

  /// By their priorities, ahead of what is waiting.
  void fill(std::vector<Work> work);
  /// Ahead of the rest of its suite.
  void add_first(const Work& work);
  /// Nothing when no waiting work can run beside what is running. `allows` may hold a suite back.
  std::optional<Work> take(std::size_t job, Allows allows = {});
  /// More for the job that has `taken`, to run straight after it, when the order does not matter.
  /// It shares the demands of `taken`, so only the last of such a line is finished.
  std::optional<Work> take_after(const Work& taken);
  void finish(const Work& work);
  void clear();
  bool empty() const { return waiting_.empty(); }

 private:
  struct SuiteQueue {
    Demands demands;
    std::deque<Work> work = {};
    std::size_t jobs_on_it = 0;
  };
  Work pop(std::size_t suite);
  std::size_t cost(const SuiteQueue& suite) const;
  bool can_start(std::size_t suite, Allows allows) const;
  std::optional<std::size_t> choose(std::optional<std::size_t> current, Allows allows) const;

  std::vector<SuiteQueue> suites_;
  std::set<std::size_t> waiting_;  ///< The suites that have work.
  std::size_t with_priority_ = 0;
  std::vector<std::optional<std::size_t>> last_suite_;  ///< For each job.
  std::size_t processors_taken_ = 0;
  std::multiset<std::string> locks_taken_;
};

}  // namespace assay::detail
