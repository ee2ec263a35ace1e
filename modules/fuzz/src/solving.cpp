#include "solving.hpp"

#include <algorithm>
#include <array>
#include <bitset>
#include <cmath>

namespace assay::detail {
namespace {

/// Of an odd number, modulo 2^64. Each round doubles the bits that are right.
std::uint64_t inverse_of(std::uint64_t odd) {
  std::uint64_t inverse = odd;
  for (int round = 0; round < 5; ++round) inverse *= 2 - odd * inverse;
  return inverse;
}

bool is_nearer(const Reading& one, const Reading& other) {
  return one.is_equal() || std::fabs(one.gap) < std::fabs(other.gap);
}

std::uint64_t distance(std::uint64_t one, std::uint64_t other) {
  return std::max(one, other) - std::min(one, other);
}

}  // namespace

std::optional<std::uint64_t> root_of_line(Point from, std::uint64_t slope, std::size_t bits,
                                          std::uint64_t bound) {
  const auto shift = static_cast<std::size_t>(std::countr_zero(slope));
  const std::uint64_t wanted = 0 - from.reading.difference;
  if (shift >= bits || static_cast<std::size_t>(std::countr_zero(wanted)) < shift)
    return std::nullopt;
  // The roots lie a period apart.
  const std::size_t period_bits = bits - shift;
  const std::uint64_t step =
      sign_extended((wanted >> shift) * inverse_of(slope >> shift), period_bits);
  const std::uint64_t root = from.position + step;
  if (root <= bound) return root;
  const std::uint64_t lowest = period_bits < 64 ? root % (std::uint64_t{1} << period_bits) : root;
  return lowest <= bound ? std::optional(lowest) : std::nullopt;
}

Point descend(ReadAt read_at, Point from, Point second, std::uint64_t bound) {
  Point best = is_nearer(second.reading, from.reading) ? second : from;
  const Point worse = best.position == from.position ? second : from;
  const auto is_beyond = [negative = best.reading.gap < 0](const Reading& reading) {
    return (reading.gap < 0) != negative;
  };
  // `near` has not crossed the root. `far` has, or is worse, or does not reach the comparison.
  Point near = best;
  std::optional<std::uint64_t> far;
  if (is_beyond(worse.reading)) far = worse.position;
  const bool goes_up = best.position > worse.position;
  const double steps = std::fabs(best.reading.gap / (best.reading.gap - worse.reading.gap)) *
                       static_cast<double>(distance(best.position, worse.position));
  std::uint64_t stride = steps < 0x1p63
                             ? static_cast<std::uint64_t>(std::max(std::round(steps), 1.0))
                             : std::uint64_t{1} << 62U;
  for (int left = 140; left > 0 && !best.reading.is_equal(); --left) {
    std::uint64_t next = 0;
    if (far) {
      if (distance(near.position, *far) < 2) break;
      next = std::min(near.position, *far) + distance(near.position, *far) / 2;
    } else {
      const std::uint64_t step = std::min(stride, goes_up ? bound - near.position : near.position);
      if (step == 0) break;
      next = near.position + negated_if(!goes_up, step);
      stride = stride >> 61U != 0 ? stride : 4 * stride;
    }
    const std::optional<Reading> reading = read_at(next);
    if (reading && is_nearer(*reading, best.reading)) best = {next, *reading};
    if (reading && !is_beyond(*reading) && std::fabs(reading->gap) <= std::fabs(near.reading.gap)) {
      near = {next, *reading};
    } else {
      far = next;
    }
  }
  return best;
}

bool solve_from_lowest_bit(ReadAt read_at, Point from, std::uint64_t bound) {
  const auto width = static_cast<int>(std::bit_width(bound));
  for (int bit = 0, misses = 0; bit < width && !from.reading.is_equal() && misses < 3; ++bit) {
    const int right_so_far = std::countr_zero(from.reading.bits);
    const std::uint64_t flipped = from.position ^ std::uint64_t{1} << bit;
    const std::optional<Reading> reading = flipped <= bound ? read_at(flipped) : std::nullopt;
    if (reading && std::countr_zero(reading->bits) > right_so_far) {
      from = {flipped, *reading};
    } else if (bit >= right_so_far && (!reading || reading->bits != from.reading.bits)) {
      ++misses;
    }
  }
  return from.reading.is_equal();
}

Point try_each(ReadAt read_at, Point from, std::uint64_t bound) {
  for (std::uint64_t position = 0; position <= bound && !from.reading.is_equal(); ++position) {
    // Letters and digits come first.
    const std::uint64_t tried = (position + '0') % (bound + 1);
    const std::optional<Reading> reading = read_at(tried);
    if (reading && is_nearer(*reading, from.reading)) from = {tried, *reading};
  }
  return from;
}

std::optional<std::vector<std::size_t>> combine_flips(std::span<const std::uint64_t> changes,
                                                      std::uint64_t wanted) {
  constexpr std::size_t most_flips = 128;
  struct Combination {
    std::uint64_t change = 0;
    std::bitset<most_flips> flips;
  };
  // Gaussian elimination over the field of two elements: one combination for each highest bit.
  std::array<Combination, 65> by_width;
  const auto reduce = [&](Combination one) {
    while (one.change != 0) {
      const Combination& known = by_width[static_cast<std::size_t>(std::bit_width(one.change))];
      if (known.change == 0) break;
      one = {one.change ^ known.change, one.flips ^ known.flips};
    }
    return one;
  };
  for (std::size_t at = 0; at < std::min(changes.size(), most_flips); ++at) {
    const Combination rest = reduce({changes[at], std::bitset<most_flips>().set(at)});
    by_width[static_cast<std::size_t>(std::bit_width(rest.change))] = rest;
  }
  const Combination rest = reduce({wanted, {}});
  if (rest.change != 0) return std::nullopt;
  std::vector<std::size_t> chosen;
  for (std::size_t at = 0; at < most_flips; ++at) {
    if (rest.flips[at]) chosen.push_back(at);
  }
  return chosen;
}

}  // namespace assay::detail
