// The passes that rewrite many items at once. A long list has more items than a shrink has
// attempts, and a failure that needs it long seldom cares about each of them.
#include <algorithm>
#include <array>

#include "codes.hpp"
#include "passes.hpp"

namespace assay::detail {
namespace {

constexpr std::size_t long_list = 12;

using Items = std::vector<Trace>;

Trace copy_of(const Outline& outline, const Part& part) {
  const auto tokens = outline.tokens_of(part);
  return {tokens.begin(), tokens.end()};
}

bool can_count(const TraceToken& token) {
  return token.is_draw() && token.kind != DrawKind::length && token.range.bound > 1;
}

/// Appends `count` items, taking those of `pattern` in turn.
void append_items(Trace& trace, const Items& pattern, std::size_t count) {
  for (std::size_t made = 0; made < count; ++made) {
    const Trace& item = pattern[made % pattern.size()];
    trace.insert(trace.end(), item.begin(), item.end());
  }
}

/// Makes a run of items all the simplest, or all like its first; failing that, each half of it.
void level_run(Shrinker& shrinker, std::size_t index, std::size_t first, std::size_t count) {
  const auto outline = shrinker.best();
  if (count < 2 || index >= outline->lists.size()) return;
  const List& list = outline->lists[index];
  if (first + count > list.items.size()) return;
  const Part run = list.part(first, count);
  if (outline->is_zero(run) || shrinker.improves(Edit(*outline).zero(run))) return;

  if (list.items.size() >= long_list) {
    // If it is level already, only its start is worth halving.
    if (outline->equal(list.part(first, count - 1), list.part(first + 1, count - 1))) {
      if (first == 0 || !outline->equal(list.items[first - 1], list.items[first])) {
        level_run(shrinker, index, first, count / 2);
      }
      return;
    }
    Trace level;
    append_items(level, {copy_of(*outline, list.items[first])}, count);
    if (complexity(level) < complexity(outline->tokens_of(run)) &&
        shrinker.improves(Edit(*outline).replace(run, level))) {
      return;
    }
  }
  level_run(shrinker, index, first, count / 2);
  level_run(shrinker, index, first + count / 2, count - count / 2);
}

/// The item with the most draws, and then with the most in them.
Trace greatest_item(const Outline& outline, const List& list) {
  const auto bulk = [&](const Part& item) {
    double sum = 0;
    for (const TraceToken& token : outline.tokens_of(item)) {
      if (!token.is_draw()) continue;
      sum += token.kind == DrawKind::real ? decode_magnitude(token.value)
                                          : static_cast<double>(token.value);
    }
    return std::pair(item.size(), sum);
  };
  return copy_of(outline, std::ranges::max(list.items, {}, bulk));
}

/// With each integer at one end of its range, and each real of that sign.
Trace at_extreme(Trace item, bool low) {
  for (TraceToken& token : item) {
    if (!token.is_draw()) continue;
    if (token.kind == DrawKind::sign) token.value = low ? 1 : 0;
    if (token.kind == DrawKind::number) {
      token.value = encode_position(token.range, low ? 0 : token.range.bound);
    }
  }
  return item;
}

/// Fills the list with `pattern`. If that fails, finds how few such items do.
bool repeat_pattern(Shrinker& shrinker, const Outline& outline, const List& list,
                    const Items& pattern) {
  Trace simplest = pattern.front();
  for (TraceToken& token : simplest) token.value = token.is_draw() ? 0 : token.value;
  const std::size_t size = list.items.size();
  const std::size_t least = size - outline.spare(list);
  const auto fails = [&](std::uint64_t wanted) {
    const auto copies = static_cast<std::size_t>(wanted);
    const std::size_t count = std::max<std::size_t>(copies, least);
    Trace items;
    append_items(items, {simplest}, count - copies);
    append_items(items, pattern, copies);
    Edit edit(outline);
    if (list.count) edit.set_number(*list.count, count);
    return shrinker.fails(edit.replace(list.whole(), items));
  };
  if (!fails(size)) return false;
  const auto copies = static_cast<std::size_t>(find_least(size, fails));
  if (shrinker.best().get() == &outline) return false;

  // The first copy takes the slack of a total, before another pass spreads that over them all.
  const std::size_t begin =
      list.whole().begin + (std::max<std::size_t>(copies, least) - copies) * simplest.size();
  const auto best = shrinker.best();
  const auto first = best->draws_of({begin, begin + pattern.front().size()});
  if (!first.empty()) lower_alone(shrinker, *best, first.back());
  return true;
}

/// Whether each small change to the last number of `item` loses the failure.
bool is_fragile(Shrinker& shrinker, const Outline& outline, const Part& item) {
  const auto draws = outline.draws_of(item);
  if (draws.empty() || !can_count(outline.tokens[draws.back()])) return false;
  return std::ranges::none_of(std::array{1, -1, 2, -2}, [&](int step) {
    Edit edit(outline);
    return shrinker.fails(edit.add(draws.back(), static_cast<std::uint64_t>(step)));
  });
}

}  // namespace

void level_items(Shrinker& shrinker, const Outline& outline, const List& list) {
  level_run(shrinker, static_cast<std::size_t>(&list - outline.lists.data()), 0, list.items.size());
}

// Where the items count only as a total, or by how many are of some kind, copies of one do as well.
void repeat_items(Shrinker& shrinker, const Outline& outline, const List& list) {
  const std::size_t size = list.items.size();
  if (size < long_list || outline.is_zero(list.whole())) return;
  const Trace greatest = greatest_item(outline, list);
  std::vector<Items> patterns = {
      {at_extreme(greatest, false)}, {at_extreme(greatest, true)}, {greatest}};
  for (std::size_t fifth = 1; fifth <= 4; ++fifth) {
    const Trace one = copy_of(outline, list.items[size * fifth / 5]);
    patterns.push_back({one});
    patterns.push_back({one, copy_of(outline, list.items[size * fifth / 5 + 1])});
  }
  for (const Items& pattern : patterns) {
    if (repeat_pattern(shrinker, outline, list, pattern)) return;
  }
}

// Where every item counts, as in a checksum, no edit keeps the failure but by luck. The simplest
// list has the same luck as any, so that is tried with one last number after another.
void clear_and_compensate(Shrinker& shrinker, const Outline& outline, const List& list) {
  constexpr std::uint64_t most_tries = 1024;
  const std::size_t size = list.items.size();
  if (size < 2 * long_list || !shrinker.is_first(list.label)) return;
  for (const std::size_t item : {size - 1, size / 2, size / 3}) {
    if (!is_fragile(shrinker, outline, list.items[item])) return;
  }
  const std::size_t last = outline.draws_of(list.items.back()).back();
  const std::uint64_t highest =
      std::min<std::uint64_t>({outline.tokens[last].range.bound, 4 * size, most_tries});
  shrinker.grant(2 * highest);
  const auto scan = [&](std::size_t dropped) {
    for (std::uint64_t draw = 0; draw <= highest; ++draw) {
      Edit edit(outline);
      edit.zero(list.whole()).set(last, draw);
      if (dropped > 0) edit.remove_items(list, 0, dropped);
      if (shrinker.improves(edit)) return true;
    }
    return false;
  };
  const std::size_t spare = std::min(outline.spare(list), size - 1);
  if (!scan(spare) && spare > 0) scan(0);
}

// Where the items need only differ, or rise, the simplest does, with one of its draws counting up.
void count_up_items(Shrinker& shrinker, const Outline& outline, const List& list) {
  if (list.items.size() < long_list / 2 || outline.is_zero(list.whole())) return;
  // One that has no such draw, as an empty string has none, may come first.
  std::optional<Part> bare;
  std::optional<Part> model;
  for (const Part& item : list.items) {
    const auto tokens = outline.tokens_of(item);
    std::optional<Part>& best = std::ranges::any_of(tokens, can_count) ? model : bare;
    if (!best || complexity(tokens) < complexity(outline.tokens_of(*best))) best = item;
  }
  if (!model) return;
  Trace item = copy_of(outline, *model);
  TraceToken& counter = *std::ranges::find_if(item, can_count);
  const Range& range = counter.range;
  const std::size_t count = list.items.size() - (bare ? 1 : 0);

  for (const bool rising : {false, true}) {
    const std::uint64_t highest = rising ? range.above() : range.bound;
    Trace items = bare ? copy_of(outline, *bare) : Trace();
    for (std::size_t made = 0; made < count; ++made) {
      const std::uint64_t steps = std::min<std::uint64_t>(made, highest);
      counter.value = rising ? encode_position(range, range.below + steps) : steps;
      items.insert(items.end(), item.begin(), item.end());
    }
    if (shrinker.improves(Edit(outline).replace(list.whole(), items))) return;
  }
}

}  // namespace assay::detail
