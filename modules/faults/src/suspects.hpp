// Without symbols, an allocation for a failed check cannot be told from the action's own. It is
// refused, and the failure is lost. But its stack is one that only a failing check has, so a sweep
// keeps one refusal for each stack, and afterwards looks at what each does when it is granted.
// A run's first refusal is no suspect: the next budget grants it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <set>
#include <vector>

#include "assay/system/shared_memory.hpp"

namespace assay::detail {

class Suspects {
 public:
  struct Suspect {
    std::size_t budget;
    std::size_t refused_before;
  };

  Suspects();

  /// In a run, from inside a refused call.
  void add_caller(std::size_t refused_before);
  /// In the sweep, after each run.
  void end_run(std::size_t budget);

  /// In the order of their budgets.
  const std::vector<Suspect>& all() const { return all_; }

 private:
  struct Sightings;

  os::SharedMemory memory_;
  Sightings& sightings_;
  std::set<std::uint64_t> stacks_;
  std::vector<Suspect> all_;
};

}  // namespace assay::detail
