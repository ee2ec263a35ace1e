// From the case at which a search stopped to the case that is reported: confirm, shrink, save.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cases.hpp"
#include "time_keeper.hpp"

namespace assay::detail {

struct Counterexample {
  CaseResult result;
  std::vector<std::string> input = {};  ///< Each parameter, and each value drawn in the body.
  std::int64_t shrinks = 0;
  /// Only for a generated case that failed again when it was replayed.
  std::vector<std::uint64_t> draws_to_save = {};
  std::string remarks = {};  ///< Whole lines, on what was left undone and why.
};

/// `search` has failed in a case.
Counterexample investigate(const Search& search, Cases& cases, const Plan& plan,
                           const TimeKeeper& time);

}  // namespace assay::detail
