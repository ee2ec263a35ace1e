// One property's outcome, from those of all its turns. It has passed only if cases have passed, and
// every turn has ended as planned.
#pragma once

#include <optional>
#include <set>
#include <string>

#include "assay/fuzz/turn.hpp"
#include "assay/outcome/outcome.hpp"

namespace assay::detail {

class FuzzResult {
 public:
  explicit FuzzResult(Outcome blank) : outcome_(std::move(blank)) {}

  /// A regression that a turn has saved or tried to, and the failure that it is of.
  struct Saved {
    std::string path;
    std::string content;
    std::size_t failure = 0;
  };
  /// `account` is missing where the turn did not get far.
  std::optional<Saved> add_turn(Outcome turn, const std::optional<TurnAccount>& account,
                                bool was_interrupted);
  /// Says how the regression has fared in the user's own build: `replay`, unless it was not run.
  void add_replay(const Saved& saved, const std::optional<Outcome>& replay);

  const std::vector<Failure>& failures() const { return outcome_.failures; }
  /// Of the turns that have ended.
  const TurnAccount& total() const { return total_; }
  bool can_go_on() const { return can_go_on_; }
  /// Whether `assay run` shows each of its failures too.
  bool fails_in_own_build() const { return only_here_ == 0; }

  Outcome finish(bool was_interrupted) &&;

 private:
  Outcome outcome_;
  PropertyRecord record_;
  TurnAccount total_;
  std::set<std::string> notices_;
  bool can_go_on_ = true;
  std::size_t only_here_ = 0;
};

}  // namespace assay::detail
