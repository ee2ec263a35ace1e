// Which reals are drawn. No product here feeds a sum unless it is exact or spelt as fma, since
// compilers differ on whether to fuse the two.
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

template <class Real, class Bits>
double neighbour_of(Real value, bool down) {
  if (!std::isnormal(value)) return std::nextafter(value, Real(down ? -HUGE_VALF : HUGE_VALF));
  const auto step = static_cast<Bits>(negated_if(down != std::signbit(value), 1));
  return std::bit_cast<Real>(static_cast<Bits>(std::bit_cast<Bits>(value) + step));
}

double next_real(double value, bool down, bool single) {
  return single ? neighbour_of<float, std::uint32_t>(static_cast<float>(as_float(value)), down)
                : neighbour_of<double, std::uint64_t>(value, down);
}

double either_real(bool condition, double yes, double no) {
  return std::bit_cast<double>(
      either(condition, std::bit_cast<std::uint64_t>(yes), std::bit_cast<std::uint64_t>(no)));
}

double sign_for(bool negative) { return either_real(negative, -1, 1); }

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

constexpr std::uint64_t exponent_of_one = 1023;

double round_real(const RealRange& range, Roll roll) {
  // Where integers of each width end, and where a real stops holding every whole number.
  static constexpr std::array<double, 8> limits = {0x1p8,  0x1p16, 0x1p24, 0x1p31,
                                                   0x1p32, 0x1p53, 0x1p63, 0x1p64};
  static constexpr std::array<double, 16> decimals = {
      1e-9, 1e-6, 1e-3, 0.01, 0.1, 0.5, 1, 1, 10, 100, 1e3, 1e6, 1e9, 1e15, 1e16, 1e21};
  const double decimal = roll.among(decimals);
  const std::array<double, 4> rounds = {roll.among(limits), decimal, decimal,
                                        whole(roll.below<32>()) + 0.5};
  const double value = roll.among(rounds);
  const double beside = next_real(value, !roll.one_in<4>(), range.single);
  return either_real(roll.one_in<2>(), value, beside);
}

}  // namespace

ASSAY_DETAIL_ALWAYS_INLINE double Distribution::wide_real(const RealRange& range, Roll roll) {
  const std::uint64_t top = std::max(exponent_of(range.low), exponent_of(range.high));
  std::uint64_t least = range.single ? exponent_of_one - 149 : 0;
  if (range.low > 0 || range.high < 0) {
    least = std::min(exponent_of(range.low), exponent_of(range.high));
  }
  // Most quantities are within a few dozen binary digits of 1, or else of their bound.
  const std::uint64_t usual_least = top > 32 ? std::min(top, exponent_of_one) - 32 : 0;
  const std::uint64_t usual_most = range.unbounded ? std::min(top, exponent_of_one + 72) : top;
  least = either(roll.one_in<4>(), least, std::max(least, usual_least));
  const std::uint64_t most = either(roll.one_in<2>(), top, usual_most);
  const std::uint64_t exponent = least + roll.up_to(most - std::min(least, most));
  return std::bit_cast<double>(exponent << 52U | rng_.word() >> 12U);
}

ASSAY_DETAIL_ALWAYS_INLINE double Distribution::favoured_real(const RealRange& range, Recipe recipe,
                                                              Roll roll) {
  const bool is_downward = !roll.one_in<2>();
  const double sign = sign_for(either(is_downward, range.low < 0, range.high <= 0) != 0);
  switch (recipe) {
    case Recipe::uniform:
      break;
    case Recipe::wide:
      return sign * wide_real(range, roll);
    case Recipe::small: {
      static constexpr std::array<std::uint64_t, 8> parts = {1, 1, 2, 10, 10, 100, 100, 1000};
      const std::uint64_t part = roll.among(parts);
      return sign * whole(roll.up_to(part * (size_ + 4))) / whole(part);
    }
    case Recipe::tiny:
      return sign * whole(roll.below<4>());
    case Recipe::edge:
    case Recipe::corner:
      if (range.unbounded) {
        return sign * (range.single ? special_real<float>(rng_) : special_real<double>(rng_));
      } else {
        const bool is_high = roll.one_in<2>();
        const double bound = either_real(is_high, range.high, range.low);
        return roll.one_in<4>() ? next_real(bound, is_high, range.single) : bound;
      }
    case Recipe::round:
      return sign * round_real(range, roll);
    case Recipe::equal:
      return reals_.some(roll);
    case Recipe::next:
      return next_real(reals_.some(roll), is_downward, range.single);
    case Recipe::related: {
      const double last = reals_.last();
      const std::array<double, 4> relatives = {-last, -reals_.some(roll), 2 * last,
                                               last + reals_.at(0)};
      return roll.among(relatives);
    }
    case Recipe::last:
      return reals_.last();
    case Recipe::drift:
      return reals_.last() + sign_for(drifts_down()) * whole(1 + roll.up_to(size_)) / 10;
  }
  const double share = share_of(roll.word());
  if (!range.unbounded) return std::fma(range.high, share, range.low * (1 - share));
  return sign * share * whole(std::uint64_t{1} << rng_.up_to(4 + size_ / 4));
}

// The first recipe can leave the range. Also, where one number is all the input, the cases that
// would repeat or be plain try round ones.
double Distribution::second_real(const RealRange& range, double value) {
  if (is_alone() && std::isnormal(value) &&
      (!is_unseen(std::bit_cast<std::uint64_t>(value)) || theme_ == Theme::same)) {
    value = favoured_real(range, Recipe::round, rng_.roll());
  }
  if (range.unbounded || (value >= range.low && value <= range.high)) return value;
  return std::clamp(favoured_real(range, Recipe::uniform, rng_.roll()), range.low, range.high);
}

ASSAY_DETAIL_ALWAYS_INLINE double Distribution::remember_real(const RealRange& range,
                                                              double value) {
  if (range.single) value = as_float(value);
  // No draw stands for another NaN, or for a negative zero in a range.
  if (std::isnan(value)) value = std::numeric_limits<double>::quiet_NaN();
  if (!range.unbounded) value += 0.0;
  reals_.add(value);
  return value;
}

double Distribution::real(const RealRange& range) {
  // A long list has stretches of one recipe, which are cheaper.
  const std::size_t count = reals_.count;
  if (count < made_singly || std::has_single_bit(count) || count % longest_stretch == 0) {
    real_recipe_ = next_recipe(reals_.count > 0);
  }
  const double value = favoured_real(range, real_recipe_, rng_.roll());
  return remember_real(range, !range.unbounded || is_alone() ? second_real(range, value) : value);
}

void Distribution::fill_reals(const RealRange& range, std::span<double> values) {
  static constexpr auto makers = table_by_recipe([]<Recipe one>() {
    return +[](Distribution& self, const RealRange& given, std::size_t count) {
      for (const RealRange of = {given.low, given.high, given.single, true}; count > 0; --count) {
        self.remember_real(of, self.favoured_real(of, one, self.rng_.roll()));
      }
    };
  });
  while (!values.empty()) {
    const std::size_t stretch =
        reals_.count < made_singly ? 1 : std::min(reals_.count, longest_stretch);
    const std::size_t count = std::min(stretch, values.size());
    real_recipe_ = next_recipe(reals_.count > 0);
    makers[static_cast<std::size_t>(real_recipe_)](*this, range, count);
    reals_.copy_latest(values.first(count));
    values = values.subspan(count);
  }
}

}  // namespace assay::detail
