// Which tests wait for which, by DEPENDS and their fixtures. A fixture has two steps of its own,
// "set up" and "used", so that the edges grow with its tests and not with their square.
#pragma once

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "assay/harness/run.hpp"

namespace assay::detail {

class Ordering {
 public:
  /// Tests are known by their index. Throws Error when some wait for each other.
  explicit Ordering(const std::vector<SelectedTest>& tests);

  /// Those that wait for nothing more, each once.
  std::vector<std::size_t> take_ready() { return std::exchange(ready_, {}); }
  void finish(std::size_t test, bool has_failed);
  /// The names of the set-ups that it needs and that have failed.
  const std::vector<std::string>& failed_set_ups(std::size_t test) const {
    return steps_[test].failed_set_ups;
  }
  bool is_waited_for(std::size_t test) const { return !steps_[test].followers.empty(); }

 private:
  struct Follower {
    std::size_t step;
    bool needs_success;
  };
  struct Step {
    std::size_t waits_for = 0;
    std::vector<Follower> followers = {};
    std::vector<std::string> failed_set_ups = {};
  };
  void add_edges();
  void refuse_cycles() const;

  const std::vector<SelectedTest>& tests_;
  std::vector<Step> steps_;  ///< The tests, and then the fixtures'.
  std::vector<std::size_t> ready_;
};

}  // namespace assay::detail
