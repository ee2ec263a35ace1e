#include "taste.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <string_view>

#include "codes.hpp"
#include "tape.hpp"

namespace assay::detail {
namespace {

// How an integer is made, a letter for each sixteenth: u uniform, w of a random width, s small,
// t tiny, b at a bound, r round, e equal to an earlier one, n next to an earlier one.
constexpr std::array<std::string_view, 8> moods = {
    "uuuwwwsssstbreen", "uuuwwwsssstbreen", "uuuuuuuuuuuuuwbr", "uuuuuuuwwwwwwwen",
    "ssssssssssssstte", "ttttttttttttsssn", "uuwwssbeeeeeennn", "uuwstbbbbbrrrren"};

constexpr std::string_view ways = "uwstbren";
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

/// The draws that each of the 256 values of a random byte stands for.
using Palette = std::array<std::uint32_t, 256>;

constexpr Palette palette_of(std::u32string_view points) {
  Palette palette = {};
  for (std::size_t at = 0; at < points.size(); ++at) palette[at] = encode_character(points[at]);
  for (std::size_t at = points.size(); at < palette.size(); ++at) {
    palette[at] = palette[at - points.size()];
  }
  return palette;
}

constexpr Palette first_draws(std::uint32_t count) {
  Palette palette = {};
  for (std::uint32_t at = 0; at < palette.size(); ++at) palette[at] = at % count;
  return palette;
}

using namespace std::string_view_literals;
constexpr Palette printable = first_draws(95);
constexpr Palette any_ascii = first_draws(128);
constexpr Palette words = palette_of(U"abcdefghijklmnopqrstuvwxyz   AZ_");
constexpr Palette numerals = palette_of(U"01234567890123456789000119-+.ex ");
constexpr Palette syntax =
    palette_of(U"aaabbnux01 \"\"''\\\\//,,;:..=&%#$*?+-_<>(){}[]|  \n\n\r\t\0"sv);
// What text is split, trimmed and escaped at. Such code goes wrong where these repeat, or end it.
constexpr Palette separators = palette_of(U"aaaab0      \n\n\r\t,,//..\\\"");
// The first and last of each length in UTF-8, and those that break naive handling of case, width,
// spaces and line ends.
constexpr Palette notable = palette_of(
    U"\x80\xA0\xDF\xE9\xE9\xFF\x130\x301\x3A3\x5D0\x7FF\x800\x200B\x2028\x20AC\x4E2D\xD7FF\xE000"
    U"\xFEFF\xFFFD\xFFFF\x10000\x1F600\x10FFFF");
constexpr std::array ascii_palettes = {&printable, &printable, &printable, &any_ascii,
                                       &words,     &numerals,  &syntax,    &syntax};

template <class Of>
void fill_from_bytes(Dice& dice, std::span<std::uint64_t> draws, const Of& of) {
  Dice local = dice;  // Stores to `draws` could alias a member.
  std::uint64_t* const out = draws.data();
  for (std::size_t at = 0; at < draws.size(); at += Tape::slack) {
    const std::uint64_t word = local.word();
#pragma GCC unroll 8
    for (unsigned byte = 0; byte < 8; ++byte) out[at + byte] = of(word >> (8 * byte) & 0xFFU);
  }
  dice = local;
}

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
  mood_ = roll % moods.size();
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
  const auto bit = [&](unsigned place) { return (roll >> place & 1U) != 0; };
  const bool down = range.below > 0 && (range.above() == 0 || bit(4));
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
      kept == 0 ? round : position_of(range, earlier + negated_if(bit(4), step))};
  return found[ways_by_mood[mood_][roll % 16]];
}

std::uint64_t Taste::position(const Range& range) {
  std::uint64_t found = 0;
  if (range.bound < 16) {
    found = among_enabled(std::rotr(enabled_, static_cast<int>(4 * range.bound)), range.bound);
  } else {
    const std::uint64_t roll = dice_.word();
    const std::uint64_t word = dice_.word();
    found = favoured_position(range, roll, word);
    if (found > range.bound) found = scale_to(word, range.bound);
  }
  remember(range.origin - range.below + found);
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

template <class One>
void Taste::fill_with_few(std::span<std::uint64_t> draws, const One& one) {
  std::array<std::uint64_t, 4> few = {};
  const std::uint64_t kinds = 1 + dice_.up_to(2);
  for (std::size_t at = 0; at < few.size(); ++at) few[at] = at < kinds ? one() : few[0];
  fill_from_bytes(dice_, draws, [&](std::uint64_t byte) { return few[byte % 4]; });
}

void Taste::fill_characters(std::span<std::uint64_t> draws) {
  const std::uint64_t roll = dice_.word();
  const Palette& palette = *ascii_palettes[roll % ascii_palettes.size()];
  if (const std::uint64_t way = (roll >> 3U) % 8; way < 2) {
    fill_with_few(draws, [&] { return dice_.among(way == 0 ? palette : separators); });
  } else {
    fill_from_bytes(dice_, draws, [&](std::uint64_t byte) { return palette[byte]; });
  }
  if ((roll >> 6U) % 4 != 0) return;

  const std::uint64_t most = (roll >> 8U) % 4 == 0 ? draws.size() : draws.size() / 8;
  for (std::uint64_t count = 1 + scale_to(roll, most); count > 0; --count) {
    const std::uint64_t word = dice_.word();
    const std::array<std::uint64_t, 4> highest = {0xFF, 0x7FF, 0xD7FF, character_bound};
    draws[dice_.up_to(draws.size() - 1)] =
        (word & 4U) != 0 ? notable[word >> 56U] : 0x80 + scale_to(word, highest[word % 4] - 0x80);
  }
}

void Taste::fill(DrawKind kind, std::uint64_t bound, std::span<std::uint64_t> draws) {
  if (draws.empty()) return;
  if (kind == DrawKind::character) {
    fill_characters(draws);
  } else if (dice_.one_in(4)) {
    fill_with_few(draws, [&] {
      const std::array<std::uint64_t, 5> notables = {0, 1, bound / 2, bound / 2 + 1, bound};
      return kind == DrawKind::number && dice_.one_in(2) ? dice_.among(notables)
                                                         : dice_.up_to(bound);
    });
  } else if (bound < 32 || bound == 0xFF) {
    fill_from_bytes(dice_, draws, [=](std::uint64_t byte) { return byte * (bound + 1) >> 8U; });
  } else {
    std::generate(draws.begin(), draws.end(), [&] { return dice_.up_to(bound); });
  }
}

}  // namespace assay::detail
