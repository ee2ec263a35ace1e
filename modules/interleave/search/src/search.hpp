// Tries schedules until one fails. It starts no process, and knows a run only by what it told.
#pragma once

#include <chrono>

#include "simplify.hpp"

namespace assay::detail::interleave {

struct Goal {
  std::uint64_t seed = 0;
  std::uint64_t schedules = 0;
  /// For the search, and again for shrinking what it finds.
  std::chrono::milliseconds time = {};
  bool is_property = false;
  std::optional<Order> first = {};  ///< To try before any other.
};

struct Verdict {
  enum class Kind {
    passed,
    failed,
    as_it_ran,  ///< It skipped itself, announced rows, or was interrupted.
    threadless,
    uncontrolled,
    gave_up,  ///< A property discarded every case.
  };

  Kind kind;
  Finding finding;  ///< Only a failure has more of it than the last run.
  std::uint64_t schedules;
};

Verdict search(const Goal& goal, Runner runner);

}  // namespace assay::detail::interleave
