#include "taste.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <string_view>

#include "codes.hpp"

namespace assay::detail {
namespace {

// How an integer is made, a letter for each sixteenth: u uniform, w of a random width, s small,
// t tiny, b at a bound, r round, e equal to an earlier one, n next to an earlier one.
constexpr std::array<std::string_view, 10> moods = {
    "wwwwwwwwssssssss", "uuuwwwsssstbreen", "uuuwwwsssstbreen", "uuuuuuuuuuuuuwbr",
    "uuuuuuuwwwwwwwen", "ssssssssssssstte", "ttttttttttttsssn", "uuwwssbeeeeeennn",
    "uuwstbbbbbrrrren", "bbbbbbbbbbtttttt"};
/// In this one, each integer after the first is a little way on from the last, so lists are sorted.
constexpr std::size_t drifting = 0;

constexpr std::string_view ways = "uwstbren";
/// The bit of a roll that makes an integer negative, or less than the one that it follows.
constexpr std::uint64_t downward = 16;
constexpr auto ways_by_mood = [] {
  std::array<std::array<std::uint8_t, 16>, moods.size()> table = {};
  for (std::size_t mood = 0; mood < moods.size(); ++mood) {
    std::ranges::transform(moods[mood], table[mood].begin(),
                           [](char way) { return static_cast<std::uint8_t>(ways.find(way)); });
  }
  return table;
}();

constexpr auto powers_of_ten = [] {
  std::array<std::uint64_t, 20> powers = {1};
  for (std::size_t at = 1; at < powers.size(); ++at) powers[at] = 10 * powers[at - 1];
  return powers;
}();

template <class Real>
double special_real(Dice& dice) {
  using Limits = std::numeric_limits<Real>;
  constexpr std::array<double, 12> specials = {Limits::quiet_NaN(),
                                               Limits::quiet_NaN(),
                                               Limits::quiet_NaN(),
                                               Limits::infinity(),
                                               Limits::infinity(),
                                               0.0,
                                               0.0,
                                               Limits::max(),
                                               Limits::denorm_min(),
                                               Limits::min(),
                                               Limits::epsilon(),
                                               2 / Limits::epsilon()};
  return dice.among(specials);
}

double next_real(double value, double towards, bool single) {
  return single ? std::nextafter(static_cast<float>(value), static_cast<float>(towards))
                : std::nextafter(value, towards);
}

}  // namespace

void Taste::start(std::uint64_t seed, std::uint64_t size) {
  dice_ = Dice(seed);
  size_ = std::min(size, max_size);
  const std::uint64_t roll = dice_.word();
  mood_ = (roll & 0xFFFFU) % moods.size();
  const bool leans = mood_ == drifting || (roll >> 16U) % 4 == 0;
  fixed_bits_ = leans ? downward : 0;
  lean_ = roll >> 20U & fixed_bits_;
  enabled_ = roll >> 63U != 0 ? dice_.word() : ~std::uint64_t{0};
  integer_count_ = 0;
  real_count_ = 0;
}

std::uint64_t Taste::among_enabled(std::uint64_t enabled, std::uint64_t bound) {
  // It gives up after a few tries, so that a loop that waits for one alternative still ends.
  std::uint64_t picked = dice_.up_to(bound);
  for (int tries = 0; tries < 5 && (enabled >> picked % 64 & 1U) == 0; ++tries) {
    picked = dice_.up_to(bound);
  }
  return picked;
}

std::uint64_t Taste::choice(DrawKind kind, std::uint64_t bound) {
  return among_enabled(std::rotr(enabled_, kind == DrawKind::pick ? 32 : 0), bound);
}

// It may lie outside the range. Each way is computed, and one is taken: a branch on a random number
// would cost more than they all do.
inline std::uint64_t Taste::favoured_position(const Range& range, std::uint64_t roll,
                                              std::uint64_t word) const {
  const bool is_downward = (roll & downward) != 0;
  const bool down = range.below > 0 && (range.above() == 0 || is_downward);
  const auto width =
      static_cast<std::uint64_t>(std::bit_width(std::max(range.below, range.above()))) - 1;
  const std::uint64_t grown = 8 + 4 * size_;
  const std::uint64_t exponent = scale_to(roll, std::min(width, grown));

  const std::uint64_t uniform = scale_to(word, range.bound);
  const std::uint64_t of_width =
      width < 12 ? uniform : range.below + negated_if(down, word >> (63 - exponent));
  const std::uint64_t inward = 0x21100000U >> (4 * (word % 8)) & 3U;
  const std::array<std::uint64_t, 2> bounds = {inward, range.bound - inward};
  const std::uint64_t power = std::uint64_t{1} << exponent;
  const std::array<std::uint64_t, 4> rounds = {power, power, power,
                                               powers_of_ten[exponent * 3 / 10]};
  const std::uint64_t round =
      position_of(range, negated_if(down, rounds[roll >> 5U & 3U] + scale_to(word, 2) - 1));

  const std::size_t kept = std::min(integer_count_, integers_.size());
  const std::size_t back = scale_to(roll, kept - 1) * (roll >> 5U & 1U);
  const std::uint64_t earlier = integers_[(integer_count_ - 1 - back) % integers_.size()];
  const std::uint64_t step = 0x432111111111U >> (4 * scale_to(word, 11)) & 7U;

  const std::array<std::uint64_t, ways.size()> found = {
      width < grown ? uniform : of_width,
      of_width,
      range.below + negated_if(down, scale_to(word, size_ + 4)),
      range.below + negated_if(down, word % 4),
      bounds[roll >> 5U & 1U],
      round,
      kept == 0 ? round : position_of(range, negated_if(word % 16 == 0, earlier)),
      kept == 0 ? round : position_of(range, earlier + negated_if(is_downward, step))};
  return found[ways_by_mood[mood_][roll % 16]];
}

std::uint64_t Taste::position(const Range& range) {
  std::uint64_t found = 0;
  if (range.bound < 16) {
    found = among_enabled(std::rotr(enabled_, static_cast<int>(4 * range.bound)), range.bound);
  } else if (mood_ == drifting && integer_count_ > 0) {
    const std::uint64_t last = integers_[(integer_count_ - 1) % integers_.size()];
    found = position_of(range, last + negated_if(lean_ != 0, dice_.up_to(size_ + 4)));
    if (found > range.bound) found = dice_.up_to(range.bound);
  } else {
    const std::uint64_t roll = (dice_.word() & ~fixed_bits_) | lean_;
    const std::uint64_t word = dice_.word();
    found = favoured_position(range, roll, word);
    if (found > range.bound) found = scale_to(word, range.bound);
  }
  integers_[integer_count_++ % integers_.size()] = range.origin - range.below + found;
  return found;
}

std::uint64_t Taste::length(std::uint64_t most) {
  const std::uint64_t roll = dice_.word();
  if (roll % 32 == 0) return most;
  const std::array<std::uint64_t, 4> limits = {most, most, std::min(most, 4 + most / 4),
                                               std::min<std::uint64_t>(most, 4)};
  return scale_to(roll, limits[roll >> 5U & 3U]);
}

/// May lie outside the range.
double Taste::favoured_real(const RealRange& range, std::uint64_t roll) {
  const double sign = (roll & 16U) != 0 && range.low < 0 ? -1 : 1;
  const auto small = [&](std::uint64_t times) {
    return sign * static_cast<double>(dice_.up_to(times * (size_ + 4)));
  };
  const double share = static_cast<double>(roll >> 11U) * 0x1p-53;
  switch (roll % 16) {
    case 0:
    case 1:
      return small(1);
    case 2:
      return small(4) / ((roll & 32U) != 0 ? 2 : 10);
    case 3:
      return small(100) / 100;
    case 4:
    case 5:
      if (range.unbounded) {
        return sign * (range.single ? special_real<float>(dice_) : special_real<double>(dice_));
      }
      return (roll & 32U) != 0 ? range.low : range.high;
    case 6: {
      if (real_count_ == 0) return sign * 0.0;
      const double earlier = reals_[dice_.up_to(std::min(real_count_, reals_.size()) - 1)];
      return (roll & 96U) != 0 ? earlier : next_real(earlier, sign * range.high, range.single);
    }
    case 7: {
      const int widest = range.single ? 127 : 1023;
      const auto exponent = static_cast<int>(dice_.up_to(2 * static_cast<std::uint64_t>(widest)));
      return sign * std::ldexp(1 + share, exponent - widest);
    }
    default:
      // Spelt as fma, since compilers differ on whether to fuse a product and a sum.
      if (!range.unbounded) return std::fma(range.high, share, range.low * (1 - share));
      return sign * share * static_cast<double>(std::uint64_t{1} << dice_.up_to(4 + size_ / 2));
  }
}

double Taste::real(const RealRange& range) {
  double value = favoured_real(range, dice_.word());
  if (!range.unbounded && (std::isnan(value) || value < range.low || value > range.high)) {
    // The ways from 8 up are uniform.
    value = std::clamp(favoured_real(range, dice_.word() | 8U), range.low, range.high);
  }
  if (range.single) value = static_cast<float>(value);
  reals_[real_count_++ % reals_.size()] = value;
  return value;
}

}  // namespace assay::detail
