// The passes that change several values at once, where a failure depends on how they relate: on
// their difference, their sum or product, or on which of them are equal.
#include <algorithm>
#include <set>

#include "codes.hpp"
#include "shrinker.hpp"

namespace assay::detail {
namespace {

/// How an integer reaches the simplest of its range.
struct Descent {
  explicit Descent(const TraceToken& token) {
    const std::uint64_t position = position_of(token.range, number_of(token));
    rises = position < token.range.below;
    distance = rises ? token.range.below - position : position - token.range.below;
  }
  /// What to add, modulo 2^64, to go `steps` of the way.
  std::uint64_t by(std::uint64_t steps) const { return rises ? steps : 0 - steps; }

  bool rises;
  std::uint64_t distance;
};

/// How far an integer can go up, or down, in its range.
std::uint64_t room_of(const TraceToken& token, bool up) {
  const std::uint64_t position = position_of(token.range, number_of(token));
  return up ? token.range.bound - position : position;
}

/// Goes as many of `most` steps as still fail, if all of them do or one does.
bool go_far(std::uint64_t most, FunctionRef<bool(std::uint64_t)> go) {
  if (most == 0) return false;
  if (go(most)) return true;
  if (!go(1) && (most < 2 || !go(2))) return false;
  find_least(most - 1, [&](std::uint64_t short_by) { return go(most - short_by); });
  return true;
}

/// Moves the first towards its simplest, and the others with it, or against it when `mirrored`.
bool shift_together(Shrinker& shrinker, const Outline& outline,
                    const std::vector<std::size_t>& places, bool mirrored = false) {
  const Descent descent(outline.tokens[places.front()]);
  std::uint64_t most = descent.distance;
  for (std::size_t other = 1; other < places.size(); ++other) {
    most = std::min(most, room_of(outline.tokens[places[other]], descent.rises != mirrored));
  }
  const auto go = [&](std::uint64_t steps) {
    Edit edit(outline);
    for (const std::size_t at : places) {
      edit.add(at, mirrored && at != places.front() ? 0 - descent.by(steps) : descent.by(steps));
    }
    return shrinker.consider(edit);
  };
  return go_far(most, go);
}

bool counts(const TraceToken& token) {
  return token.kind == DrawKind::number || token.kind == DrawKind::character ||
         token.kind == DrawKind::pick;
}

/// The next few draws of the same kind, and the last.
std::vector<std::size_t> partners_of(const Outline& outline, std::size_t index) {
  const TraceToken& token = outline.tokens[outline.draws[index]];
  std::vector<std::size_t> partners;
  for (std::size_t later = index + 1; later < outline.draws.size() && token.value != 0; ++later) {
    if (outline.tokens[outline.draws[later]].kind != token.kind) continue;
    if (partners.size() == 6) partners.pop_back();
    partners.push_back(outline.draws[later]);
  }
  return partners;
}

/// Gives all of one integer to another, which wraps around as its type would.
Edit merged(const Outline& outline, std::size_t from, std::size_t to) {
  const Range& range = outline.tokens[to].range;
  const Descent descent(outline.tokens[from]);
  std::uint64_t position =
      position_of(range, number_of(outline.tokens[to])) - descent.by(descent.distance);
  if ((range.bound & (range.bound + 1)) == 0) position &= range.bound;
  Edit edit(outline);
  edit.set(from, 0).set_number(to, range.origin - range.below + position);
  return edit;
}

/// Takes a later integer to an end of its range, which may let an earlier one fall, as in a
/// product.
bool trade_for_extreme(Shrinker& shrinker, const Outline& outline, std::size_t from,
                       std::size_t to) {
  const TraceToken& taker = outline.tokens[to];
  const Descent descent(outline.tokens[from]);
  const bool negative = Descent(taker).rises;
  const std::uint64_t extreme = encode_position(taker.range, negative ? 0 : taker.range.bound);
  const std::uint64_t opposite = encode_position(taker.range, negative ? taker.range.bound : 0);
  // Both signs may turn. Draw 2 is -1.
  if (outline.tokens[from].value > 2 && opposite != 0 &&
      shrinker.consider(Edit(outline).set(from, 2).set(to, opposite))) {
    return true;
  }
  return extreme != taker.value && go_far(descent.distance, [&](std::uint64_t steps) {
           return shrinker.consider(Edit(outline).add(from, descent.by(steps)).set(to, extreme));
         });
}

bool merge_reals(Shrinker& shrinker, const Outline& outline, std::size_t from, std::size_t to) {
  const double giver = decode_magnitude(outline.tokens[from].value);
  const double taker = decode_magnitude(outline.tokens[to].value);
  const auto leave = [&](double left, double taken) {
    return encode_magnitude(left) < outline.tokens[from].value &&
           shrinker.consider(
               Edit(outline).set(from, encode_magnitude(left)).set(to, encode_magnitude(taken)));
  };
  return leave(0, taker + giver) || leave(0, taker - giver) || leave(1, taker * giver) ||
         leave(1, taker / giver) || leave(taker, giver) || leave(giver - 1, taker + 1);
}

}  // namespace

// Lowered one at a time, integers that must stay close would creep down in turns.
void lower_neighbours(Shrinker& shrinker) {
  constexpr std::uint64_t near = 16;
  if (shrinker.best()->draws.size() > 200) return;
  shrinker.for_each(draw_count, [&](const Outline& outline, std::size_t index) {
    const TraceToken& lead = outline.tokens[outline.draws[index]];
    if (lead.kind != DrawKind::number || Descent(lead).distance <= near) return;
    std::vector<std::size_t> places;
    for (const std::size_t at : outline.draws) {
      const TraceToken& other = outline.tokens[at];
      const std::uint64_t reach = std::max(near, Descent(lead).distance / 8);
      if (other.kind == lead.kind && other.value != 0 &&
          number_of(other) - number_of(lead) + reach <= 2 * reach) {
        places.push_back(at);
      }
    }
    if (places.size() > 1 && places.front() == outline.draws[index]) {
      shift_together(shrinker, outline, places);
    }
  });
}

void lower_pairs(Shrinker& shrinker) {
  shrinker.for_each(draw_count, [&](const Outline& outline, std::size_t index) {
    const std::size_t at = outline.draws[index];
    if (!counts(outline.tokens[at])) return;
    std::vector<std::size_t> alike = {at};
    std::vector<std::size_t> nonzero = {at};
    for (const std::size_t partner : partners_of(outline, index)) {
      if (shift_together(shrinker, outline, {at, partner})) return;
      if (!outline.alike(at, partner)) continue;
      alike.push_back(partner);
      if (outline.tokens[partner].value != 0) nonzero.push_back(partner);
    }
    if (alike.size() > 2 && !shift_together(shrinker, outline, nonzero))
      shift_together(shrinker, outline, alike);
  });
}

void move_amounts(Shrinker& shrinker) {
  shrinker.for_each(draw_count, [&](const Outline& outline, std::size_t index) {
    const std::size_t from = outline.draws[index];
    const DrawKind kind = outline.tokens[from].kind;
    for (const std::size_t to : partners_of(outline, index)) {
      if (kind == DrawKind::real && merge_reals(shrinker, outline, from, to)) return;
      if (kind == DrawKind::sign &&
          shrinker.consider(Edit(outline).set(from, 0).set(to, 1 - outline.tokens[to].value))) {
        return;
      }
      if (kind != DrawKind::number) continue;
      if (shrinker.consider(merged(outline, from, to)) ||
          shift_together(shrinker, outline, {from, to}, true) ||
          trade_for_extreme(shrinker, outline, from, to)) {
        return;
      }
    }
  });
}

// Lowered one at a time, the terms of a sum would each use up only a little slack.
void merge_terms(Shrinker& shrinker) {
  if (shrinker.best()->draws.size() > 200) return;
  shrinker.for_each(list_count, [&](const Outline& outline, std::size_t index) {
    const Outline::List& list = outline.lists[index];
    if (list.items.size() < 2 || outline.spare(list) == 0) return;
    const std::vector<std::size_t> terms =
        outline.draws_of({list.items[0].begin, list.items[1].end});
    if (terms.size() != 2 || outline.tokens[terms[0]].kind != DrawKind::number ||
        outline.tokens[terms[0]].value == 0)
      return;
    shrinker.consider(merged(outline, terms[0], terms[1]).remove_items(list, 0, 1));
  });
}

// Values that hold each other back fall a little in each round. This takes many such steps at once.
void repeat_progress(Shrinker& shrinker, const Outline& before) {
  const auto outline = shrinker.best();
  if (before.draws != outline->draws) return;
  std::vector<std::pair<std::size_t, std::uint64_t>> steps;
  std::uint64_t most = ~std::uint64_t{0};
  for (const std::size_t at : outline->draws) {
    const Descent was(before.tokens[at]);
    const Descent is(outline->tokens[at]);
    if (outline->tokens[at].kind != DrawKind::number || is.distance >= was.distance ||
        is.distance == 0)
      continue;
    steps.emplace_back(at, is.by(was.distance - is.distance));
    most = std::min(most, is.distance / (was.distance - is.distance));
  }
  if (steps.size() < 2) return;
  go_far(most, [&](std::uint64_t times) {
    Edit edit(*outline);
    for (const auto& [at, step] : steps) edit.add(at, times * step);
    return shrinker.consider(edit);
  });
}

// Keys and handles matter only by which are equal, so the first to appear can have the simplest.
void exchange_values(Shrinker& shrinker) {
  if (shrinker.best()->draws.size() > 200) return;
  shrinker.for_each(draw_count, [&](const Outline& outline, std::size_t index) {
    const std::size_t lead = outline.draws[index];
    const std::uint64_t high = outline.values[index];
    if (!counts(outline.tokens[lead])) return;
    std::vector<std::size_t> places;
    std::set<std::uint64_t> lower;
    for (std::size_t later = index; later < outline.draws.size(); ++later) {
      if (!outline.alike(lead, outline.draws[later])) continue;
      places.push_back(outline.draws[later]);
      if (outline.values[later] < high) lower.insert(outline.values[later]);
    }
    for (const std::uint64_t low : lower) {
      Edit edit(outline);
      for (const std::size_t at : places) {
        const std::uint64_t draw = outline.tokens[at].value;
        edit.set(at, draw == high ? low : draw == low ? high : draw);
      }
      if (shrinker.consider(edit)) return;
    }
  });
}

}  // namespace assay::detail
