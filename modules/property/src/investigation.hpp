// From the case at which a search stopped to the case that is reported: confirm, then shrink. What
// the search's cases have left in their process could fail any input, so this is done in a new one.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "cases.hpp"
#include "time_keeper.hpp"

namespace assay::detail {

struct Counterexample {
  /// That stopped at it. With no failure, the leak that was looked for is not the property's.
  Search search = {};
  CaseResult result = {};
  /// Whether `result` is of a replay, and so has the output of that one case.
  bool is_replayed = false;
  std::vector<std::string> input = {};   ///< Each parameter, and each value drawn in the body.
  std::vector<std::string> places = {};  ///< Where each of those was drawn.
  std::int64_t shrinks = 0;
  /// Only for a generated case that failed again when it was replayed.
  std::vector<std::uint64_t> draws_to_save = {};
  std::string remarks = {};  ///< Whole lines, on what was left undone and why.
  std::string needs = {};    ///< As in Regression.
};

/// Confirms and shrinks the case at which `search` stopped, from a process that has run no case.
Counterexample investigate_from_here(const Search& search, Cases& cases, const Plan& plan,
                                     const TimeKeeper& time);

class Investigator {
 public:
  /// Borrows its arguments. In a process that was started to investigate, it does so.
  Investigator(Cases& cases, const Plan& plan);

  /// `search` has failed in a case, or else has passed and leaked.
  Counterexample investigate(const Search& search, const TimeKeeper& time);

 private:
  Cases& cases_;
  const Plan& plan_;
  std::function<void(std::string_view, char*)> serve_;
  Isolator isolator_;
};

}  // namespace assay::detail
