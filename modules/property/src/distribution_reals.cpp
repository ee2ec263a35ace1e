// Distribution in reals. No product here feeds a sum unless it is exact or spelt as fma, since compilers
// differ on whether to fuse the two.
#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "codes.hpp"
#include "distribution.hpp"

namespace assay::detail {
namespace {

template <class Real>
double special_real(Rng& rng) {
  using Limits = std::numeric_limits<Real>;
  static constexpr std::array<double, 12> specials = {Limits::quiet_NaN(),
                                                      Limits::quiet_NaN(),
                                                      Limits::infinity(),
                                                      Limits::infinity(),
                                                      0.0,
                                                      0.0,
                                                      Limits::max(),
                                                      Limits::max(),
                                                      Limits::denorm_min(),
                                                      Limits::min(),
                                                      Limits::epsilon(),
                                                      2 / Limits::epsilon()};
  return rng.among(specials);
}

double next_real(double value, bool down, bool single) {
  const float towards = down ? -HUGE_VALF : HUGE_VALF;
  return single ? std::nextafter(static_cast<float>(value), towards)
                : std::nextafter(value, double{towards});
}

/// From 0 up to 1.
double share_of(std::uint64_t word) {
  return static_cast<double>(static_cast<std::int64_t>(word >> 11U)) * 0x1p-53;
}

/// As it is stored: 1023 for numbers from 1 up to 2.
std::uint64_t exponent_of(double value) {
  return std::bit_cast<std::uint64_t>(value) >> 52U & 0x7FFU;
}

double whole(std::uint64_t number) {
  return static_cast<double>(static_cast<std::int64_t>(number));
}

}  // namespace

double Distribution::wide_real(const RealRange& range, std::uint64_t roll) {
  constexpr std::uint64_t of_one = 1023;
  const std::uint64_t top = std::max(exponent_of(range.low), exponent_of(range.high));
  std::uint64_t least = range.single ? of_one - 149 : 0;
  if (range.low > 0 || range.high < 0) {
    least = std::min(exponent_of(range.low), exponent_of(range.high));
  }
  // Most quantities are within a few dozen binary digits of 1, or else of their bound.
  std::uint64_t most = top;
  if ((roll & 0x300U) != 0 && top > 32) least = std::max(least, std::min(top, of_one) - 32);
  if ((roll & 0x400U) != 0 && range.unbounded) most = std::min(top, of_one + 72);
  const std::uint64_t exponent = least + scale_to(roll, most - std::min(least, most));
  return std::bit_cast<double>(exponent << 52U | rng_.word() >> 12U);
}

double Distribution::round_real(const RealRange& range, std::uint64_t roll) {
  // Where integers of each width end, and where a real stops holding every whole number.
  static constexpr std::array<double, 8> limits = {0x1p8,  0x1p16, 0x1p24, 0x1p31,
                                                   0x1p32, 0x1p53, 0x1p63, 0x1p64};
  static constexpr std::array<double, 16> decimals = {
      1e-9, 1e-6, 1e-3, 0.01, 0.1, 0.5, 1, 1, 10, 100, 1e3, 1e6, 1e9, 1e15, 1e16, 1e21};
  const std::array<double, 4> rounds = {limits[roll >> 61U], decimals[roll >> 60U],
                                        decimals[roll >> 60U], whole(roll >> 59U) + 0.5};
  const double value = rounds[roll >> 6U & 3U];
  return (roll & 0x100U) != 0 ? value : next_real(value, (roll & 0x600U) != 0, range.single);
}

double Distribution::favoured_real(const RealRange& range, Recipe recipe, std::uint64_t roll) {
  const bool is_downward = (roll & downward) != 0;
  static constexpr std::array<double, 2> signs = {1, -1};
  const double sign =
      signs[(roll / downward & (range.low < 0 ? 1U : 0U)) | (range.high <= 0 ? 1U : 0U)];
  switch (recipe) {
    case Recipe::uniform:
    case Recipe::mirror:
      break;
    case Recipe::wide:
      return sign * wide_real(range, roll);
    case Recipe::small: {
      static constexpr std::array<std::uint64_t, 8> parts = {1, 1, 2, 10, 10, 100, 100, 1000};
      const std::uint64_t part = parts[roll >> 6U & 7U];
      return sign * whole(scale_to(roll, part * (size_ + 4))) / whole(part);
    }
    case Recipe::tiny:
      return sign * whole(roll >> 62U);
    case Recipe::edge:
    case Recipe::corner:
      if (range.unbounded) {
        return sign * (range.single ? special_real<float>(rng_) : special_real<double>(rng_));
      } else {
        const bool is_high = (roll & 64U) != 0;
        const double bound = is_high ? range.high : range.low;
        return (roll & 0x180U) != 0 ? bound : next_real(bound, is_high, range.single);
      }
    case Recipe::round:
      return sign * round_real(range, roll);
    case Recipe::equal:
      return reals_.some(roll);
    case Recipe::next:
      if ((roll & 0x400U) != 0) return next_real(reals_.some(roll), is_downward, range.single);
      return std::fma(reals_.some(roll), std::ldexp(sign, -8 - static_cast<int>(roll >> 11U & 31U)),
                      reals_.some(roll));
    case Recipe::related: {
      const double last = reals_.last();
      const std::array<double, 4> relatives = {-last, -reals_.some(roll), 2 * last,
                                               last + reals_.at(0)};
      return relatives[roll >> 10U & 3U];
    }
    case Recipe::last:
      return reals_.last();
    case Recipe::drift:
      return reals_.last() + signs[roll / downward % 2] * whole(1 + scale_to(roll, size_)) / 10;
  }
  const double share = share_of(roll);
  if (!range.unbounded) return std::fma(range.high, share, range.low * (1 - share));
  return sign * share * whole(std::uint64_t{1} << rng_.up_to(4 + size_ / 4));
}

double Distribution::real(const RealRange& range) {
  const std::uint64_t roll = (rng_.word() & ~fixed_bits_) | lean_;
  // A long list has stretches of one recipe, which are cheaper.
  if (reals_.count < 4 || reals_.count % 8 == 0) real_recipe_ = recipe_for(roll, reals_.count > 0);
  Recipe recipe = real_recipe_;
  // Sums of a value that is to be repeated should round, as those of a whole number do not.
  if (theme_ == Theme::same && reals_.count == 0 && recipe != Recipe::wide) recipe = Recipe::uniform;
  // Reals have more edges than integers, and more code that minds them.
  if (recipe == Recipe::round && range.unbounded &&
      ((reals_.count < 4 ? roll : style_) & 0x1800U) == 0)
    recipe = Recipe::edge;
  double value = favoured_real(range, recipe, roll);
  // Where one number is all the input, the cases that would repeat or be plain try round ones.
  if (is_alone() && std::isnormal(value) &&
      (!is_unseen(std::bit_cast<std::uint64_t>(value)) || theme_ == Theme::same)) {
    value = favoured_real(range, Recipe::round, rng_.word());
    if (range.high <= 0) value = -std::fabs(value);
  }
  if (!range.unbounded && !(value >= range.low && value <= range.high)) {
    value = std::clamp(favoured_real(range, Recipe::uniform, rng_.word()), range.low, range.high);
  }
  if (range.single) value = as_float(value);
  reals_.add(value);
  return value;
}

}  // namespace assay::detail
