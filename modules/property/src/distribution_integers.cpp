// Distribution in integers. Values are their bits modulo 2^64.
#include <algorithm>
#include <bit>
#include <utility>

#include "codes.hpp"
#include "distribution.hpp"

namespace assay::detail {
namespace {

constexpr auto powers_of_ten = [] {
  std::array<std::uint64_t, 20> powers = {1};
  for (std::size_t at = 1; at < powers.size(); ++at) powers[at] = 10 * powers[at - 1];
  return powers;
}();

/// Units that quantities are split into.
constexpr std::array<std::uint64_t, 8> common_units = {10, 60, 100, 100, 256, 1000, 1024, 3600};

/// The bits of the furthest distance from the origin.
unsigned width_of(const Range& range) {
  return static_cast<unsigned>(std::bit_width(std::max(range.below, range.above())));
}

}  // namespace

std::uint64_t Distribution::round_integer(const Range& range, bool down, std::uint64_t roll) {
  // The powers are taken in turn, so that a short run has most of them.
  constexpr std::uint64_t stride = 67;
  const unsigned exponent = static_cast<std::uint32_t>(++round_turn_ * stride) % width_of(range);
  const std::uint64_t power = std::uint64_t{1} << exponent;
  const std::uint64_t kind = roll >> 9U & 7U;
  const std::uint64_t unit = common_units[roll >> 12U & 7U];
  const std::array<std::uint64_t, 8> rounds = {power,
                                               power,
                                               power,
                                               power,
                                               powers_of_ten[exponent * 3 / 10],
                                               powers_of_ten[exponent * 3 / 10 + 1],
                                               powers_of_ten[exponent * 3 / 10 + 1],
                                               unit * (1 + (roll >> 1U >> (63 - exponent / 2)))};
  const std::uint64_t round = rounds[kind];
  const std::array<std::uint64_t, 8> offsets = {
      0, 0, 0, 0, 1, ~0ULL, ~0ULL, ~((roll >> 16U) & (power - 1) >> 11U)};
  const std::uint64_t offset = offsets[roll >> 6U & 7U];
  const std::uint64_t value = negated_if((roll >> 15U & (down ? 1U : 0U)) != 0, round + offset);
  // A range that the user has chosen is often of some unit, and may lie away from zero.
  const bool is_chosen = (range.bound & (range.bound + 1)) != 0 && (roll & 0x10000U) != 0;
  if (position_of(range, value) <= range.bound && !is_chosen) return value;
  const std::uint64_t inside = range.origin + rng_.up_to(range.above());
  return inside - inside % (unit <= range.bound ? unit : 10) + offset;
}

std::uint64_t Distribution::related_integer(const Range& range, std::uint64_t roll) const {
  const std::uint64_t last = integers_.last();
  const std::uint64_t other = integers_.at(integers_.count - (integers_.count > 1 ? 2 : 1));
  const bool flips = (roll & 0x4000U) != 0;
  const bool follows_list = list_length_ > 0 && integers_.count >= list_start_ + list_length_;
  if (follows_list && (roll & 0x1000U) == 0) return list_length_ - (flips ? 1 : 0);
  const std::array<std::uint64_t, 8> relatives = {
      0 - last,
      0 - total_,
      last + other,
      flips ? total_ : other - last,
      last * 2,
      last * (flips ? 3 : scale_to(roll, size_)),
      flips ? last + other : static_cast<std::uint64_t>(static_cast<std::int64_t>(last) / 2),
      range.origin + range.above() - last + (flips ? 1 : 0)};
  return relatives[roll >> 6U & 7U];
}

std::uint64_t Distribution::mirrored_integer(const Range& range, std::uint64_t roll) {
  const std::size_t item = integers_.count - list_start_;
  const auto length = static_cast<std::size_t>(list_length_);
  if (item >= length) return related_integer(range, roll);
  if (earlier_length_ == list_length_ && list_start_ >= length)
    return integers_.at(list_start_ - 1 - item);
  // Or else the list is balanced by its last item.
  const bool is_palindrome = (style_ & 512U) == 0;
  if (is_palindrome && 2 * item >= length) return integers_.at(list_start_ + length - 1 - item);
  if (!is_palindrome && item + 1 == length) return negated_if(range.below > 0, total_);
  return range.decode(scale_to(roll, std::min(range.bound, 8 * size_)));
}

// The 16 lines of an orthogonal array over the field of four elements. The first cases of a run
// have been the three in which all numbers take the same one of the first three edges.
std::uint64_t Distribution::corner_position(const Range& range) const {
  constexpr std::array<std::array<std::uint8_t, 4>, 4> product = {
      {{0, 0, 0, 0}, {0, 1, 2, 3}, {0, 2, 3, 1}, {0, 3, 1, 2}}};
  const auto line = static_cast<std::size_t>(3 + size_ / 7);
  const std::size_t column = integers_.count % 5;
  const std::size_t edge = column == 4 ? line / 4 : line % 4 ^ product[column][line / 4];
  const bool has_sides = range.below > 0 && range.above() > 0;
  const std::array<std::uint64_t, 4> edges = {0, range.bound,
                                              has_sides ? range.below : range.bound / 2 + 1,
                                              has_sides ? range.below - 1 : 1};
  return edges[edge];
}

template <Recipe recipe>
inline std::uint64_t Distribution::favoured_integer(const Range& range, std::uint64_t roll) {
  const std::uint64_t lowest = range.origin - range.below;
  const bool is_downward = (roll & downward) != 0;
  // With no branch on the roll.
  const bool down =
      ((roll | (range.above() == 0 ? downward : 0)) & (range.below > 0 ? downward : 0)) != 0;
  const auto from_origin = [&](std::uint64_t far) { return range.origin + negated_if(down, far); };
  const auto of_some_width = [&] {
    const unsigned width = std::min(width_of(range), static_cast<unsigned>(8 + 4 * size_));
    const auto exponent = static_cast<unsigned>((roll >> 8U & 0xFFFFU) * width >> 16U);
    return from_origin((roll | std::uint64_t{1} << 63U) >> (63 - exponent));
  };
  switch (recipe) {
    case Recipe::uniform:
      if (size_ < 14 && width_of(range) > 8 + 4 * size_) return of_some_width();
      return lowest + scale_to(roll, range.bound);
    case Recipe::wide:
      return range.bound < 4096 ? lowest + scale_to(roll, range.bound) : of_some_width();
    case Recipe::small:
      return from_origin(scale_to(roll, size_ + 4));
    case Recipe::tiny:
      return from_origin(roll >> 62U);
    case Recipe::edge: {
      static constexpr std::array<std::uint8_t, 8> inward = {0, 0, 0, 0, 1, 1, 1, 2};
      const std::uint64_t step = inward[roll >> 61U];
      return lowest + (roll >> 6U & 1U) * (range.bound - 2 * step) + step;
    }
    case Recipe::round:
      return round_integer(range, down, roll);
    case Recipe::corner:
      return lowest + corner_position(range);
    case Recipe::equal:
      return integers_.some(roll);
    case Recipe::next: {
      static constexpr std::array<std::uint8_t, 8> steps = {1, 1, 1, 1, 1, 2, 3, 4};
      return integers_.some(roll) + negated_if(is_downward, steps[roll >> 10U & 7U]);
    }
    case Recipe::related:
      return related_integer(range, roll);
    case Recipe::last:
      // In half of these cases there are odd ones out, and more of them among the first few.
      if ((style_ & 256U) == 0) return integers_.last();
      return (roll >> 24U) % 8 < (integers_.count < 4 ? 4U : 2U) ? of_some_width()
             : integers_.count < 4                               ? integers_.last()
                                                                 : integers_.at(list_start_);
    case Recipe::drift: {
      const std::array<std::uint64_t, 4> steps = {1, 1 + (style_ >> 32U) % 2 * (style_ >> 60U),
                                                  scale_to(roll, size_ / 8 + 1),
                                                  1 + scale_to(roll, size_ + 4)};
      return integers_.last() + negated_if(is_downward, steps[style_ >> 8U & 3U]);
    }
    case Recipe::mirror:
      break;
  }
  return mirrored_integer(range, roll);
}

template <Recipe recipe>
void Distribution::make_positions(Range range, std::span<std::uint64_t> positions) {
  const std::uint64_t fixed_bits = recipe == Recipe::uniform ? 0 : fixed_bits_;
  const std::uint64_t lean = lean_ & fixed_bits;
  for (std::uint64_t& position : positions) {
    const std::uint64_t roll = (rng_.word() & ~fixed_bits) | lean;
    std::uint64_t found = position_of(range, favoured_integer<recipe>(range, roll));
    if (found > range.bound) found = rng_.up_to(range.bound);
    const std::uint64_t value = range.origin - range.below + found;
    integers_.add(value);
    total_ += value;
    position = found;
  }
}

void Distribution::make_positions(Recipe recipe, const Range& range, std::span<std::uint64_t> positions) {
  static constexpr auto makers = []<std::size_t... index>(std::index_sequence<index...>) {
    using Maker = void (Distribution::*)(Range, std::span<std::uint64_t>);
    return std::array<Maker, sizeof...(index)>{
        &Distribution::make_positions<static_cast<Recipe>(index)>...};
  }(std::make_index_sequence<static_cast<std::size_t>(Recipe::mirror) + 1>());
  (this->*makers[static_cast<std::size_t>(recipe)])(range, positions);
}

// Where one number is all the input, a case that repeats an earlier one is wasted.
std::uint64_t Distribution::unseen_position(const Range& range) {
  std::uint64_t found = 0;
  for (const Recipe recipe :
       {recipe_for(rng_.word(), false), Recipe::round, Recipe::round, Recipe::uniform}) {
    integers_.count = 0;
    total_ = 0;
    make_positions(recipe, range, {&found, 1});
    if (is_unseen(found)) break;
  }
  return found;
}

std::uint64_t Distribution::position(const Range& range) {
  std::uint64_t found = 0;
  if (range.bound < 16 && (range.bound < 6 || theme_ != Theme::edges)) {
    found = among_enabled(std::rotr(enabled_, static_cast<int>(4 * range.bound)), range.bound);
    integers_.add(range.origin - range.below + found);
    total_ += integers_.last();
  } else if (is_alone()) {
    found = unseen_position(range);
  } else {
    make_positions(recipe_for(rng_.word(), integers_.count > 0), range, {&found, 1});
  }
  return found;
}

std::size_t Distribution::fill_ahead(const Range& range, std::span<std::uint64_t> draws) {
  constexpr std::size_t first_made_singly = 4;
  if (range.bound < 16 || integers_.count < first_made_singly) return 0;
  // Stretches grow with the list, and one stops where a list of single integers does.
  const std::uint64_t left = list_length_ - (integers_.count - list_start_);
  const std::uint64_t most =
      std::min<std::uint64_t>({draws.size(), integers_.count / 2, left > 0 ? left : draws.size()});
  draws = draws.first(static_cast<std::size_t>(most));
  make_positions(recipe_for(rng_.word(), true), range, draws);
  for (std::uint64_t& draw : draws) draw = encode_position(range, draw);
  return draws.size();
}

}  // namespace assay::detail
