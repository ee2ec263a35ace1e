// Which integers are drawn. Values are their bits modulo 2^64.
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

ASSAY_DETAIL_ALWAYS_INLINE std::uint64_t Distribution::round_integer(const Range& range, bool down,
                                                                     Roll roll) {
  // The powers are taken in turn, so that a short run has most of them.
  constexpr std::uint64_t stride = 67;
  const unsigned exponent = static_cast<std::uint32_t>(++round_turn_ * stride) % width_of(range);
  const std::uint64_t power = std::uint64_t{1} << exponent;
  const std::size_t kind = roll.below<8>();
  const std::uint64_t decimal = powers_of_ten[exponent * 3 / 10 + (kind == 4 ? 0 : 1)];
  const std::uint64_t round = either(kind < 4, power, decimal);
  static constexpr std::array<std::uint64_t, 8> offsets = {0, 0, 0, 0, 1, ~0ULL, ~0ULL, ~0ULL};
  const std::uint64_t offset = roll.among(offsets);
  const std::uint64_t value = negated_if(either(down, roll.below<2>(), 0) != 0, round + offset);
  // A range that the user has chosen is often of some unit, and may lie away from zero.
  const bool is_chosen = (range.bound & (range.bound + 1)) != 0 && roll.one_in<2>();
  if (position_of(range, value) <= range.bound && !is_chosen) return value;
  const std::uint64_t unit = roll.among(common_units);
  const std::uint64_t inside = range.origin + rng_.up_to(range.above());
  return inside - inside % (unit <= range.bound ? unit : 10) + offset;
}

ASSAY_DETAIL_ALWAYS_INLINE std::uint64_t Distribution::related_integer(const Range& range,
                                                                       Roll roll) const {
  const std::uint64_t last = integers_.last();
  const std::uint64_t other = integers_.at(integers_.count - (integers_.count > 1 ? 2 : 1));
  const bool varies = roll.one_in<2>();
  const bool follows_list = list_length_ > 0 && integers_.count >= list_start_ + list_length_;
  const std::array<std::uint64_t, 8> relatives = {
      0 - last,
      0 - total_,
      last + other,
      either(varies, total_, other - last),
      last * 2,
      last * either(varies, 3, roll.up_to(size_)),
      either(varies, last + other, static_cast<std::uint64_t>(static_cast<std::int64_t>(last) / 2)),
      range.origin + range.above() - last + (varies ? 1 : 0)};
  const std::uint64_t relative = roll.among(relatives);
  return follows_list ? either(roll.one_in<2>(), list_length_ - (varies ? 1 : 0), relative)
                      : relative;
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
ASSAY_DETAIL_ALWAYS_INLINE std::uint64_t Distribution::favoured_integer(const Range& range,
                                                                        Roll roll) {
  const std::uint64_t lowest = range.origin - range.below;
  const bool is_downward = !roll.one_in<2>();
  const bool down = either(is_downward, range.below > 0, range.above() == 0) != 0;
  const auto from_origin = [&](std::uint64_t far) { return range.origin + negated_if(down, far); };
  const auto of_some_width = [&] {
    const unsigned width = std::min(width_of(range), static_cast<unsigned>(8 + 4 * size_));
    const std::size_t exponent = roll.below<4096>() * width / 4096;
    return from_origin((roll.word() | std::uint64_t{1} << 63U) >> (63 - exponent));
  };
  switch (recipe) {
    case Recipe::uniform:
      if (size_ < 14 && width_of(range) > 8 + 4 * size_) return of_some_width();
      return lowest + roll.up_to(range.bound);
    case Recipe::wide:
      return range.bound < 4096 ? lowest + roll.up_to(range.bound) : of_some_width();
    case Recipe::small:
      return from_origin(roll.up_to(size_ + 4));
    case Recipe::tiny:
      return from_origin(roll.below<4>());
    case Recipe::edge: {
      static constexpr std::array<std::uint8_t, 8> inward = {0, 0, 0, 0, 1, 1, 1, 2};
      const std::uint64_t step = roll.among(inward);
      return lowest + either(roll.one_in<2>(), step, range.bound - step);
    }
    case Recipe::round:
      return round_integer(range, down, roll);
    case Recipe::corner:
      return lowest + corner_position(range);
    case Recipe::equal:
      return integers_.some(roll);
    case Recipe::next: {
      static constexpr std::array<std::uint8_t, 8> distances = {1, 1, 1, 1, 1, 2, 3, 4};
      const std::uint64_t step = roll.among(distances);
      return integers_.some(roll) + negated_if(is_downward, step);
    }
    case Recipe::related:
      return related_integer(range, roll);
    case Recipe::last: {
      if (!trait(Trait::odd_ones_out).one_in<2>()) return integers_.last();
      // More of the first few are odd ones.
      const bool is_early = integers_.count < 4;
      const bool is_odd_one = roll.below<4>() < (is_early ? 2U : 1U);
      return either(is_odd_one, of_some_width(),
                    is_early ? integers_.last() : integers_.at(list_start_));
    }
    case Recipe::drift:
      break;
  }
  const std::array<std::uint64_t, 4> steps = {
      1, std::max<std::uint64_t>(trait(Trait::drift_stride).below<16>(), 7) - 6,
      roll.up_to(size_ / 8 + 1), 1 + roll.up_to(size_ + 4)};
  return integers_.last() + negated_if(drifts_down(), trait(Trait::drift_step).among(steps));
}

ASSAY_DETAIL_ALWAYS_INLINE std::uint64_t Distribution::remember(const Range& range,
                                                                std::uint64_t position) {
  const std::uint64_t value = range.origin - range.below + position;
  integers_.add(value);
  total_ += value;
  return value;
}

template <Recipe recipe>
ASSAY_DETAIL_ALWAYS_INLINE std::uint64_t Distribution::make_integer(const Range& range) {
  const std::uint64_t position = position_of(range, favoured_integer<recipe>(range, rng_.roll()));
  return remember(range, position <= range.bound ? position : rng_.up_to(range.bound));
}

std::uint64_t Distribution::make_integer(Recipe recipe, const Range& range) {
  static constexpr auto makers = table_by_recipe([]<Recipe one>() {
    return +[](Distribution& self, const Range& of) { return self.make_integer<one>(of); };
  });
  return makers[static_cast<std::size_t>(recipe)](*this, range);
}

// Where one number is all the input, a case that repeats an earlier one is wasted.
std::uint64_t Distribution::unseen_integer(const Range& range) {
  std::uint64_t value = 0;
  for (const Recipe recipe : {next_recipe(false), Recipe::round, Recipe::round, Recipe::uniform}) {
    integers_.count = 0;
    total_ = 0;
    value = make_integer(recipe, range);
    if (is_unseen(value)) break;
  }
  return value;
}

std::uint64_t Distribution::integer(const Range& range) {
  if (range.bound < 16 && (range.bound < 6 || theme_ != Theme::edges)) {
    const std::uint64_t enabled = std::rotr(enabled_, static_cast<int>(4 * range.bound));
    return remember(range, among_enabled(enabled, range.bound));
  }
  return is_alone() ? unseen_integer(range) : make_integer(next_recipe(integers_.count > 0), range);
}

std::size_t Distribution::fill_stretch(const Range& range, std::span<std::uint64_t> values) {
  // These write only to the history, so the compiler knows that nothing else changes.
  static constexpr auto makers = table_by_recipe([]<Recipe one>() {
    return +[](Distribution& self, const Range& given, std::size_t count) {
      for (const Range of = given; count > 0; --count) self.make_integer<one>(of);
    };
  });
  if (range.bound < 16 || integers_.count < made_singly) return 0;
  // Stretches grow with the list, and one stops where a list of single integers does.
  const std::uint64_t left = list_length_ - (integers_.count - list_start_);
  const std::size_t most = std::min(std::min(values.size(), longest_stretch), integers_.count);
  const auto count = static_cast<std::size_t>(left > 0 && left < most ? left : most);
  makers[static_cast<std::size_t>(next_recipe(true))](*this, range, count);
  integers_.copy_latest(values.first(count));
  return count;
}

void Distribution::fill_integers(const Range& range, std::span<std::uint64_t> values) {
  while (!values.empty()) {
    const std::size_t made = fill_stretch(range, values);
    if (made == 0) values[0] = integer(range);
    values = values.subspan(std::max<std::size_t>(made, 1));
  }
}

std::uint64_t Distribution::rising_key(const Range& range, std::uint64_t count, RisingKeys& keys) {
  Roll roll = rng_.roll();
  if (keys.widest_gap == 0) {
    // They are consecutive, or close together, or spread over all the range.
    const std::uint64_t share = std::max<std::uint64_t>(range.bound / count, 1);
    const std::array<std::uint64_t, 4> gaps = {1, std::min(size_ + 4, share), 2 * share, 2 * share};
    keys.widest_gap = roll.among(gaps);
    const std::uint64_t needed = std::min(keys.widest_gap, share) * (count - 1);
    const std::uint64_t first = position_of(range, integer(range));
    keys.position = std::min(first, range.bound - std::min(needed, range.bound));
    return range.origin - range.below + keys.position;
  }
  keys.position += std::min(1 + roll.up_to(keys.widest_gap - 1), range.bound - keys.position);
  return remember(range, keys.position);
}

}  // namespace assay::detail
