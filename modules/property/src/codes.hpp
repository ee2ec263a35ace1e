// Which draw stands for which integer, real or character. Each order puts what reads as simpler
// first. All of it is a stored format: docs/formats/regressions.md.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <string_view>

#include "assay/property/draws.hpp"
#include "rng.hpp"
#include "tape.hpp"

namespace assay::detail {

/// The draw of the integer that is `position` above the lowest of `range`.
inline std::uint64_t encode_position(const Range& range, std::uint64_t position) {
  const std::uint64_t both = std::min(range.below, range.above());
  const bool up = position > range.below;
  const std::uint64_t distance = negated_if(!up, position - range.below);
  return distance <= both ? 2 * distance - static_cast<std::uint64_t>(up) : distance + both;
}

/// How far `value` is above the lowest of `range`; more than its bound when outside it.
inline std::uint64_t position_of(const Range& range, std::uint64_t value) {
  return value - range.origin + range.below;
}

/// `value` lies in `range`.
inline std::uint64_t encode_integer(const Range& range, std::uint64_t value) {
  return encode_position(range, position_of(range, value));
}

/// The bound of the draw for a list's length.
inline std::uint64_t room_of_list(std::size_t least, std::size_t most) {
  if (most == any_length) return 10'000;
  return most > least ? std::min(most - least, Tape::capacity) : 0;
}

// A real's magnitude is a 53-bit count under an 11-bit scale: whole numbers, then halves, quarters
// and so on, then what is too large to count in ones, then infinity and NaN.
inline constexpr unsigned real_count_bits = 53;
inline constexpr std::uint64_t real_count_mask = (std::uint64_t{1} << real_count_bits) - 1;
inline constexpr std::uint64_t finest_real_scale = 1074;
inline constexpr std::uint64_t infinite_real_scale = 2046;

/// The lowest draw for the magnitude of `value`.
inline std::uint64_t encode_magnitude(double value) {
  if (!std::isfinite(value)) {
    return (infinite_real_scale + (std::isnan(value) ? 1 : 0)) << real_count_bits;
  }
  // The value is count * 2^exponent. Both are random, so nothing branches on them.
  const auto bits = std::bit_cast<std::uint64_t>(std::fabs(value));
  const auto biased = static_cast<int>(bits >> 52U);
  const std::uint64_t count = (bits & (real_count_mask >> 1U)) | std::uint64_t{biased > 0} << 52U;
  const int exponent = std::max(biased, 1) - 1075;
  const int fraction_bits = std::max(-exponent, 0);
  const int spare = std::min(std::countr_zero(count | std::uint64_t{1} << 63U), fraction_bits);
  const std::uint64_t scale =
      either(exponent > 0, finest_real_scale + static_cast<std::uint64_t>(exponent),
             static_cast<std::uint64_t>(fraction_bits - spare));
  return either(bits == 0, 0, scale << real_count_bits | count >> spare);
}

double decode_magnitude(std::uint64_t draw);
/// Whether a real of `range` takes a second draw, for its sign.
inline bool draws_sign(const RealRange& range) { return range.low < 0 && range.high > 0; }

double decode_real(const RealRange& range, RealDraws drawn);
/// The nearest that a float holds, or an infinity.
double as_float(double value);

/// ASCII in the order of its draws. Further draws are their code points, less the surrogates.
inline constexpr std::array<char, 128> ascii_by_draw = [] {
  using namespace std::string_view_literals;
  constexpr auto named =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 "
      "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~\n\t\r"sv;
  std::array<char, 128> order = {};
  auto* next = std::copy(named.begin(), named.end(), order.data());
  for (int code = 0; code < 128; ++code) {
    const auto unit = static_cast<char>(code);
    if (named.find(unit) == std::string_view::npos) *next++ = unit;
  }
  return order;
}();

inline constexpr std::uint32_t surrogate_count = 0x800;
inline constexpr std::uint64_t highest_code_point = 0x10FFFF;
inline constexpr std::uint64_t character_bound = highest_code_point - surrogate_count;

inline constexpr std::array<std::uint8_t, 128> draw_by_ascii = [] {
  std::array<std::uint8_t, 128> draws = {};
  for (std::uint8_t draw = 0; draw < 128; ++draw) {
    draws[static_cast<std::size_t>(ascii_by_draw[draw])] = draw;
  }
  return draws;
}();

constexpr std::uint32_t encode_character(char32_t point) {
  if (point < 0x80) return draw_by_ascii[point];
  return point < 0xD800 ? point : point - surrogate_count;
}

inline char32_t decode_character(std::uint64_t draw) {
  if (draw < 0x80) return static_cast<char32_t>(ascii_by_draw[draw % 128]);
  return static_cast<char32_t>(draw < 0xD800 ? draw : draw + surrogate_count);
}

}  // namespace assay::detail
