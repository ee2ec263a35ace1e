// Makes a failing case simpler: fewer draws, then smaller ones from the left. Passes propose edits,
// and one is kept only if the case that it gives fails in the same way and is simpler. That order
// has no endless descent, so shrinking ends; and it ends early once it only creeps. An attempt
// costs a process, so the passes that usually pay run until they stall before the others are tried.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <unordered_map>
#include <unordered_set>

#include "assay/base/function_ref.hpp"
#include "edit.hpp"

namespace assay::detail {

/// Runs attempts for the shrinker.
class Judge {
 public:
  virtual ~Judge() = default;

  /// The trace of the case that `script` gives, if that fails in the same way.
  virtual std::optional<Trace> attempt(const Trace& script) = 0;
  /// Told that the last attempt is the best so far.
  virtual void keep() {}
  virtual bool is_spent() { return false; }
};

/// The simplest failing case that was found before the passes stalled or `judge` was spent.
Trace shrink(Trace failing, Judge& judge);

/// What a pass works with. Trying an edit uses it up, and may leave the pass by an exception.
class Shrinker {
 public:
  Shrinker(Trace failing, Judge& judge);

  /// It stays valid, and unchanged, when a better one is found.
  std::shared_ptr<const Outline> best() const { return best_; }
  /// Whether the case of `edit` fails. It becomes the best if it is also simpler.
  bool fails(Edit& edit);
  /// Whether `edit` gave a new best.
  bool improves(Edit& edit);
  bool improves(Edit&& edit) { return improves(edit); }
  /// Counts work that led to no attempt against the turn.
  void count_effort();

  /// For a search that is too long to make twice: true only the first time that `purpose` is given.
  bool is_first(Label purpose) { return purposes_.insert(purpose).second; }
  /// The next `attempts` count neither against the turn nor as creeping.
  void grant(std::uint64_t attempts) { effort_at_gain_ = effort_ + static_cast<double>(attempts); }

  /// Runs `pass` until it returns or has had its turn. Returns whether it found a new best.
  bool take_turn(FunctionRef<void()> pass);
  /// Whether so many attempts have gained so little that more are not worth their time.
  bool only_creeps() const { return effort_ - effort_at_gain_ > 8 * turn_length(); }

 private:
  /// Two measures of a case, of which either must fall by a share for that to be a real gain.
  struct Weight {
    std::size_t size = 0;
    std::size_t bits = 0;
  };
  static Weight weight_of(const Outline& outline);

  void adopt(Trace trace);
  double turn_length() const;

  Judge& judge_;
  std::shared_ptr<const Outline> best_;
  std::unordered_map<std::uint64_t, bool> failed_;  ///< By the fingerprint of a script.
  std::unordered_set<Label> purposes_;
  Weight weight_at_gain_;
  double effort_ = 0;  ///< In attempts.
  double effort_at_gain_ = 0;
  double effort_at_turn_ = 0;
};

/// The least number that `works`, given that `known` does and that those above one that works
/// mostly do. It tries small ones first.
std::uint64_t find_least(std::uint64_t known, FunctionRef<bool(std::uint64_t)> works);

/// Has `go` take as many of `most` steps as it can, if it can take all of them, or one or two.
bool go_far(std::uint64_t most, FunctionRef<bool(std::uint64_t)> go);

}  // namespace assay::detail
