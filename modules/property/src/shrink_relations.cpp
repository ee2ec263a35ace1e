// The passes that change several integers at once, where a failure depends on how they relate: on
// their difference, their sum or product, or on which of them are equal.
#include <algorithm>
#include <set>

#include "codes.hpp"
#include "passes.hpp"

namespace assay::detail {
namespace {

/// How far an integer can go up, or down, in its range.
std::uint64_t room_of(const TraceToken& token, bool up) {
  const std::uint64_t position = position_of(token.range, number_of(token));
  return up ? token.range.bound - position : position;
}

/// Moves the first towards its simplest, and the others with it, or against it when `mirrored`.
bool shift_together(Shrinker& shrinker, const Outline& outline,
                    const std::vector<std::size_t>& places, bool mirrored = false) {
  const Offset offset(outline.tokens[places.front()]);
  std::uint64_t most = offset.distance;
  for (std::size_t other = 1; other < places.size(); ++other) {
    most = std::min(most, room_of(outline.tokens[places[other]], offset.negative != mirrored));
  }
  const auto go = [&](std::uint64_t steps) {
    Edit edit(outline);
    for (const std::size_t at : places) {
      edit.add(at, mirrored && at != places.front() ? 0 - offset.back(steps) : offset.back(steps));
    }
    return shrinker.improves(edit);
  };
  return go_far(most, go);
}

bool counts(const TraceToken& token) {
  return token.kind == DrawKind::number || token.kind == DrawKind::character ||
         token.kind == DrawKind::pick;
}

/// Gives all of one integer to another, which wraps around as its type would.
Edit merged(const Outline& outline, std::size_t from, std::size_t to) {
  const Range& range = outline.tokens[to].range;
  const Offset offset(outline.tokens[from]);
  std::uint64_t position =
      position_of(range, number_of(outline.tokens[to])) - offset.back(offset.distance);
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
  const Offset offset(outline.tokens[from]);
  const bool negative = Offset(taker).negative;
  const std::uint64_t extreme = encode_position(taker.range, negative ? 0 : taker.range.bound);
  const std::uint64_t opposite = encode_position(taker.range, negative ? taker.range.bound : 0);
  // Both signs may turn. Draw 2 is -1.
  if (outline.tokens[from].value > 2 && opposite != 0 &&
      shrinker.improves(Edit(outline).set(from, 2).set(to, opposite))) {
    return true;
  }
  return extreme != taker.value && go_far(offset.distance, [&](std::uint64_t steps) {
           return shrinker.improves(Edit(outline).add(from, offset.back(steps)).set(to, extreme));
         });
}

/// `value * times / over`, rounded, modulo 2^64. The product is built a bit of `times` at a time.
std::uint64_t scaled_by(std::uint64_t value, std::uint64_t times, std::uint64_t over) {
  std::uint64_t quotient = 0;
  std::uint64_t rest = 0;
  const auto add = [&](std::uint64_t amount) {
    const bool carries = amount % over >= over - rest;
    quotient += amount / over + (carries ? 1 : 0);
    rest += amount % over - (carries ? over : 0);
  };
  for (int bit = 63; bit >= 0; --bit) {
    quotient *= 2;
    add(rest);
    if ((times >> bit & 1U) != 0) add(value);
  }
  add(over / 2);
  return quotient;
}

/// Multiplies the distances of integers from their simplest, so that the first has `distance` and
/// is not negative.
bool scale_together(Shrinker& shrinker, const Outline& outline,
                    const std::vector<std::size_t>& places, std::uint64_t distance) {
  const Offset lead(outline.tokens[places.front()]);
  Edit edit(outline);
  for (const std::size_t at : places) {
    const Offset offset(outline.tokens[at]);
    const std::uint64_t scaled = scaled_by(offset.distance, distance, lead.distance);
    edit.set(at, 0).add(at, negated_if(offset.negative != lead.negative, scaled));
  }
  return shrinker.improves(edit);
}

}  // namespace

std::vector<std::size_t> partners_of(const Outline& outline, std::size_t at) {
  std::vector<std::size_t> partners;
  if (outline.tokens[at].value == 0) return partners;
  const auto later = outline.draws_after(at);
  const auto same_kind = [&](std::size_t other) {
    return outline.tokens[other].kind == outline.tokens[at].kind;
  };
  for (auto next = later.begin(); next != later.end() && partners.size() < 5; ++next) {
    if (same_kind(*next)) partners.push_back(*next);
  }
  if (partners.size() == 5) {
    const std::size_t last = *std::find_if(later.rbegin(), later.rend(), same_kind);
    if (last != partners.back()) partners.push_back(last);
  }
  return partners;
}

// Lowered one at a time, integers that must stay close would creep down in turns.
void lower_with_neighbours(Shrinker& shrinker, const Outline& outline, std::size_t at) {
  constexpr std::uint64_t near = 16;
  const TraceToken& lead = outline.tokens[at];
  if (lead.kind != DrawKind::number || Offset(lead).distance <= near) return;
  const std::uint64_t reach = std::max(near, Offset(lead).distance / 8);
  std::vector<std::size_t> places;
  std::ranges::copy_if(outline.draws, std::back_inserter(places), [&](std::size_t place) {
    const TraceToken& other = outline.tokens[place];
    return other.kind == lead.kind && other.value != 0 &&
           number_of(other) - number_of(lead) + reach <= 2 * reach;
  });
  if (places.size() > 1 && places.front() == at) shift_together(shrinker, outline, places);
}

void lower_with_partners(Shrinker& shrinker, const Outline& outline, std::size_t at) {
  if (!counts(outline.tokens[at])) return;
  std::vector<std::size_t> alike = {at};
  std::vector<std::size_t> nonzero = {at};
  for (const std::size_t partner : partners_of(outline, at)) {
    if (shift_together(shrinker, outline, {at, partner})) return;
    if (!outline.alike(at, partner)) continue;
    alike.push_back(partner);
    if (outline.tokens[partner].value != 0) nonzero.push_back(partner);
  }
  if (alike.size() > 2 && !shift_together(shrinker, outline, nonzero)) {
    shift_together(shrinker, outline, alike);
  }
}

// For integers that must keep their ratios, or may all change sign.
void scale_with_partners(Shrinker& shrinker, const Outline& outline, std::size_t at) {
  if (outline.tokens[at].kind != DrawKind::number) return;
  std::vector<std::size_t> places = partners_of(outline, at);
  std::erase_if(places, [&](std::size_t other) { return outline.tokens[other].value == 0; });
  if (places.empty()) return;
  places.insert(places.begin(), at);
  const Offset lead(outline.tokens[at]);
  if (lead.negative && scale_together(shrinker, outline, places, lead.distance)) return;
  for (std::uint64_t distance = 1; distance < lead.distance;) {
    if (scale_together(shrinker, outline, places, distance)) return;
    distance += std::min(distance < 8 ? 1 : distance, lead.distance - distance);
  }
}

void move_amount(Shrinker& shrinker, const Outline& outline, std::size_t from) {
  if (outline.tokens[from].kind != DrawKind::number) return;
  for (const std::size_t to : partners_of(outline, from)) {
    if (shrinker.improves(merged(outline, from, to)) ||
        shift_together(shrinker, outline, {from, to}, true) ||
        trade_for_extreme(shrinker, outline, from, to)) {
      return;
    }
  }
}

// Keys and handles matter only by which are equal, so the first to appear can have the simplest.
void exchange_values(Shrinker& shrinker, const Outline& outline, std::size_t lead) {
  if (!counts(outline.tokens[lead])) return;
  const std::uint64_t high = outline.tokens[lead].value;
  std::vector<std::size_t> places = {lead};
  std::set<std::uint64_t> lower;
  for (const std::size_t at : outline.draws_after(lead)) {
    if (!outline.alike(lead, at)) continue;
    places.push_back(at);
    if (outline.tokens[at].value < high) lower.insert(outline.tokens[at].value);
  }
  for (const std::uint64_t low : lower) {
    Edit edit(outline);
    for (const std::size_t at : places) {
      const std::uint64_t draw = outline.tokens[at].value;
      edit.set(at, draw == high ? low : draw == low ? high : draw);
    }
    if (shrinker.improves(edit)) return;
  }
}

}  // namespace assay::detail
