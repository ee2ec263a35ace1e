// From a failing run to the simplest that fails in the same way: the simplest input, then the
// fewest preemptions, then the fewest other switches, then the earliest.
#pragma once

#include "assay/base/time.hpp"
#include "run.hpp"

namespace assay::detail::interleave {

struct Finding {
  Order order;  ///< A script.
  Run run;
  /// Whether the script has failed again. If not, `run` is the one that was found.
  bool recurs = false;
  std::int64_t input_shrinks = 0;
};

/// `order` gave `found`, after `tries` runs. Its settings and racy sites guide any further search.
Finding simplify(const Order& order, Run found, std::uint64_t tries, Runner runner,
                 Clock::time_point deadline);

/// Any seed but zero.
std::uint64_t seed_for(std::uint64_t seed, std::uint64_t number);

}  // namespace assay::detail::interleave
