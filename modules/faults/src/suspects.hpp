// When a check fails inside a sweep's action, some of what it allocates cannot be told from the
// action's own: what the user's printer or message takes and, in a stripped executable, everything.
// That is refused, and the failure is lost. But its stack is one that only a failing check has, so
// a sweep keeps one such refusal for each stack, and afterwards grants each in a run of its own.
// A run's first refusal is no suspect: the next budget grants it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <set>
#include <string_view>
#include <vector>

#include "framework_code.hpp"

namespace assay::detail {

class Suspects {
 public:
  struct Suspect {
    std::size_t budget;
    std::size_t refused_before;
  };

  /// The new stacks of one run. Those that do not fit are still new to the next.
  struct Sightings {
    struct Sighting {
      std::uint64_t stack;
      std::size_t refused_before;
    };
    std::size_t count;
    std::array<Sighting, 65536> items;
  };

  /// In a run, from inside each refused allocation but the first.
  void consider(std::string_view call, Sightings& sightings);
  /// In the sweep, after each run.
  void end_run(std::size_t budget, Sightings& sightings);

  /// In the order of their budgets.
  const std::vector<Suspect>& all() const { return all_; }

 private:
  bool may_be_a_checks(std::string_view call) const;

  /// Those that run the test itself.
  std::size_t outer_framework_frames_ = count_framework_frames();
  /// Those that the run knows of, and those that the sweep does. A new process starts with none.
  std::set<std::uint64_t> stacks_;
  std::set<std::uint64_t> reported_;
  std::vector<Suspect> all_;
};

}  // namespace assay::detail
