// Makes a failing case simpler: fewer draws, then smaller ones from the left. Passes propose edits,
// and one is kept only if the case that it gives fails in the same way and is simpler. That order
// has no endless descent, so shrinking ends. An attempt costs a process, so the passes that usually
// pay run until they stall before any of the others is tried.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <unordered_set>

#include "assay/base/function_ref.hpp"
#include "outline.hpp"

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

/// What a pass works with.
class Shrinker {
 public:
  Shrinker(Trace failing, Judge& judge);

  /// It stays valid, and unchanged, when a better one is found.
  std::shared_ptr<const Outline> best() const { return best_; }
  /// Whether `edit`, which it uses up, gave a new best. May leave the pass by an exception.
  bool consider(Edit& edit);
  bool consider(Edit&& edit) { return consider(edit); }

  /// Calls `step` with the best and 0, 1, ... while that is below `count` of the best. It repeats
  /// an index for as long as that finds a better one.
  void for_each(std::size_t (*count)(const Outline&),
                FunctionRef<void(const Outline&, std::size_t)> step);

  void run();

 private:
  bool run_pass(FunctionRef<void(Shrinker&)> pass);

  Judge& judge_;
  std::shared_ptr<const Outline> best_;
  std::unordered_set<std::uint64_t> tried_;
  std::size_t misses_ = 0;  ///< In a row, in this pass.
};

/// The least number that `works`, given that `known` does and that those above one that works
/// mostly do. It tries small ones first.
std::uint64_t find_least(std::uint64_t known, FunctionRef<bool(std::uint64_t)> works);

inline std::size_t draw_count(const Outline& outline) { return outline.draws.size(); }
inline std::size_t span_count(const Outline& outline) { return outline.spans.size(); }
inline std::size_t list_count(const Outline& outline) { return outline.lists.size(); }

// shrink_lists.cpp
void delete_items(Shrinker& shrinker);
void zero_items(Shrinker& shrinker);
void repeat_one_item(Shrinker& shrinker);
void count_up_items(Shrinker& shrinker);
void spell_out_characters(Shrinker& shrinker);
void move_items_on(Shrinker& shrinker);
void delete_from_twin_lists(Shrinker& shrinker);
void delete_item_pairs(Shrinker& shrinker);
void delete_and_adjust(Shrinker& shrinker);

// shrink_spans.cpp
void hoist_descendants(Shrinker& shrinker);
void zero_spans(Shrinker& shrinker);
void delete_runs(Shrinker& shrinker);
void sort_siblings(Shrinker& shrinker);
void swap_parts(Shrinker& shrinker);
void try_earlier_alternatives(Shrinker& shrinker);
void lower_count_and_delete(Shrinker& shrinker);

// shrink_values.cpp
void lower_each(Shrinker& shrinker);
void lower_equals(Shrinker& shrinker);
void lower_by_leaps(Shrinker& shrinker);

// shrink_relations.cpp
void merge_terms(Shrinker& shrinker);
void lower_neighbours(Shrinker& shrinker);
void repeat_progress(Shrinker& shrinker, const Outline& before);
void lower_pairs(Shrinker& shrinker);
void move_amounts(Shrinker& shrinker);
void exchange_values(Shrinker& shrinker);

}  // namespace assay::detail
