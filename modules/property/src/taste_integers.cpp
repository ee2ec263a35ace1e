// Taste in integers. Values are their bits modulo 2^64.
#include <algorithm>
#include <bit>

#include "codes.hpp"
#include "taste.hpp"

namespace assay::detail {
namespace {

constexpr auto powers_of_ten = [] {
  std::array<std::uint64_t, 20> powers = {1};
  for (std::size_t at = 1; at < powers.size(); ++at) powers[at] = 10 * powers[at - 1];
  return powers;
}();

/// Units that quantities are split into.
constexpr std::array<std::uint64_t, 8> time_units = {10, 60, 100, 100, 256, 1000, 1024, 3600};

/// The bits of the furthest distance from the origin.
unsigned width_of(const Range& range) {
  return static_cast<unsigned>(std::bit_width(std::max(range.below, range.above())));
}

}  // namespace

std::uint64_t Taste::round_integer(const Range& range, bool down, std::uint64_t roll) {
  // The powers are taken in turn, so that a short run has most of them.
  constexpr std::uint64_t stride = 67;
  const auto exponent = static_cast<unsigned>(++round_turn_ * stride % width_of(range));
  const std::uint64_t power = std::uint64_t{1} << exponent;
  const std::uint64_t kind = roll >> 9U & 7U;
  const std::uint64_t unit = time_units[roll >> 12U & 7U];
  const std::uint64_t round = kind < 5   ? power
                              : kind < 7 ? powers_of_ten[exponent * 3 / 10 + (kind == 5 ? 0 : 1)]
                                         : unit * (1 + scale_to(roll, power / unit + 2));
  const std::array<std::uint64_t, 8> offsets = {
      0, 0, 0, 0, 1, ~0ULL, ~0ULL, 0 - scale_to(roll << 16U, round / 1024 + 2)};
  const std::uint64_t offset = offsets[roll >> 6U & 7U];
  const std::uint64_t value = negated_if(down && (roll & 0x8000U) != 0, round + offset);
  if (position_of(range, value) <= range.bound) return value;
  // A range that lies away from zero has its round numbers too.
  const std::uint64_t inside = range.origin + dice_.up_to(range.above());
  return inside - inside % (unit <= range.bound ? unit : 10) + offset;
}

std::uint64_t Taste::related_integer(const Range& range, std::uint64_t roll) const {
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

std::uint64_t Taste::mirrored_integer(const Range& range, std::uint64_t roll) {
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
std::uint64_t Taste::corner_position(const Range& range) const {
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

inline std::uint64_t Taste::favoured_integer(const Range& range, std::uint64_t roll) {
  const std::uint64_t lowest = range.origin - range.below;
  const bool is_downward = (roll & downward) != 0;
  const bool down = range.below > 0 && (range.above() == 0 || is_downward);
  const auto from_origin = [&](std::uint64_t far) { return range.origin + negated_if(down, far); };
  const auto of_some_width = [&] {
    const unsigned width = std::min(width_of(range), static_cast<unsigned>(8 + 4 * size_));
    const auto exponent = static_cast<unsigned>((roll >> 8U & 0xFFFFU) * width >> 16U);
    return from_origin((dice_.word() | std::uint64_t{1} << 63U) >> (63 - exponent));
  };
  switch (manner_for(roll, integers_.count > 0)) {
    case Manner::uniform:
      if (size_ < 14 && width_of(range) > 8 + 4 * size_) return of_some_width();
      return lowest + dice_.up_to(range.bound);
    case Manner::wide:
      return range.bound < 4096 ? lowest + scale_to(roll, range.bound) : of_some_width();
    case Manner::small:
      return from_origin(scale_to(roll, size_ + 4));
    case Manner::tiny:
      return from_origin(roll >> 62U);
    case Manner::edge: {
      const std::array<std::uint64_t, 8> inward = {0, 0, 0, 0, 0, 1, 1, 2};
      const std::uint64_t step = inward[roll >> 61U];
      return lowest + ((roll & 64U) != 0 ? range.bound - step : step);
    }
    case Manner::round:
      return round_integer(range, down, roll);
    case Manner::corner:
      return lowest + corner_position(range);
    case Manner::equal:
      return integers_.some(roll);
    case Manner::next:
      return integers_.some(roll) +
             negated_if(is_downward, (roll & 0xC00U) != 0 ? 1 : 2 + (roll >> 12U) % 3);
    case Manner::related:
      return related_integer(range, roll);
    case Manner::last:
      // In half of these cases, one now and then is the odd one out.
      return (style_ & 256U) != 0 && (roll >> 8U) % 8 == 0 ? of_some_width() : integers_.last();
    case Manner::drift: {
      const std::array<std::uint64_t, 4> steps = {1, 1 + (style_ >> 32U) % 2 * (style_ >> 60U),
                                                  scale_to(roll, size_ / 8 + 1),
                                                  1 + scale_to(roll, size_ + 4)};
      return integers_.last() + negated_if(is_downward, steps[style_ >> 8U & 3U]);
    }
    case Manner::mirror:
      break;
  }
  return mirrored_integer(range, roll);
}

inline std::uint64_t Taste::any_position(const Range& range) {
  const std::uint64_t found =
      position_of(range, favoured_integer(range, (dice_.word() & ~fixed_bits_) | lean_));
  return found <= range.bound ? found : dice_.up_to(range.bound);
}

// Where one number is all the input, a case that repeats an earlier one is wasted.
std::uint64_t Taste::unseen_position(const Range& range) {
  const Mood mood = mood_;
  std::uint64_t found = 0;
  for (const Mood tried : {mood, Mood::round, Mood::round, Mood::plain}) {
    mood_ = tried;
    found = any_position(range);
    auto seen = seen_[Dice(found).index(seen_.size())];
    if (!seen) {
      seen = true;
      break;
    }
  }
  mood_ = mood;
  return found;
}

std::uint64_t Taste::position(const Range& range) {
  std::uint64_t found = 0;
  if (range.bound < 16) {
    found = among_enabled(std::rotr(enabled_, static_cast<int>(4 * range.bound)), range.bound);
  } else {
    const bool is_alone =
        size_ < max_size && !has_pairs_ && integers_.count == 0 && list_length_ == 0;
    found = is_alone ? unseen_position(range) : any_position(range);
  }
  integers_.add(range.origin - range.below + found);
  total_ += integers_.last();
  return found;
}

}  // namespace assay::detail
