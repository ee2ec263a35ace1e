// The shrink passes. Each is called for every draw, span or list of the best case, and again for
// the same one while it finds a better case. None knows a type, or a problem.
#pragma once

#include "shrinker.hpp"

namespace assay::detail {

using DrawPass = void(Shrinker&, const Outline&, std::size_t at);
using SpanPass = void(Shrinker&, const Outline&, const Span&);
using ListPass = void(Shrinker&, const Outline&, const List&);

/// Gives the passes their turns until none pays.
void run_passes(Shrinker& shrinker);

// shrink_lists.cpp
ListPass delete_items, delete_item_pairs, delete_from_twin_lists, move_items_on;
DrawPass spell_out_character;

// shrink_long_lists.cpp
ListPass level_items, repeat_items, count_up_items, clear_and_compensate;

// shrink_references.cpp
ListPass delete_and_renumber, delete_and_carry;

// shrink_spans.cpp
SpanPass hoist_descendant, swap_with_later_span;
DrawPass try_earlier_alternatives;

// shrink_loops.cpp
DrawPass delete_run, delete_run_and_realign;

// shrink_values.cpp
DrawPass lower_alone, lower_with_equals, lower_by_leaps;

// shrink_reals.cpp
DrawPass lower_reals_together;
/// Offers `to_draw` the draws of magnitudes that are simpler than that of `draw`, until it takes
/// one.
bool lower_magnitude(std::uint64_t draw, FunctionRef<bool(std::uint64_t)> to_draw);

// shrink_relations.cpp
DrawPass lower_with_neighbours, lower_with_partners, scale_with_partners, move_amount,
    exchange_values;
/// The next few draws of the same kind as the one at `at`, and the last. None if that is zero.
std::vector<std::size_t> partners_of(const Outline& outline, std::size_t at);

}  // namespace assay::detail
