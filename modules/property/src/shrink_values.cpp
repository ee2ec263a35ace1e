// The passes that lower one value, in all the places where it must stay equal.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include "codes.hpp"
#include "shrinker.hpp"

namespace assay::detail {
namespace {

/// The simplest character of each kind that code tells apart, in the order of their draws.
constexpr std::u32string_view firsts_of_classes(U"A0 !\n\0\x80\x100\x800\x10000", 10);

/// Draws that stand for one value, and change together.
class Lowering {
 public:
  Lowering(Shrinker& shrinker, const Outline& outline, std::vector<std::size_t> places)
      : shrinker_(shrinker),
        outline_(outline),
        places_(std::move(places)),
        lead_(outline.tokens[places_.front()]),
        down_(position_of(lead_.range, number_of(lead_)) < lead_.range.below),
        distance_(down_ ? lead_.range.origin - number_of(lead_)
                        : number_of(lead_) - lead_.range.origin) {}

  /// A handful of attempts when the value is already the least.
  bool quickly() {
    if (lead_.value == 0) return false;
    if (to_draw(0) || to_draw(1) || to_draw(2)) return true;
    if (lead_.kind == DrawKind::real) return lower_real();
    if (lead_.kind == DrawKind::character && to_first_of_a_class()) return true;
    return to_draw(first_unused()) || (down_ && to_distance(distance_, false)) || by_steps_of(1) ||
           by_steps_of(2) || to_draw(lead_.value - 1);
  }

  /// For failures that come and go along the number line: remainders, bits and digits.
  bool by_leaps() {
    if (lead_.kind == DrawKind::real) return false;
    if (to_any_draw(3, 12)) return true;
    if (lead_.kind == DrawKind::character) {
      std::uint64_t first = 0;
      for (const char32_t point : firsts_of_classes) {
        if (encode_character(point) <= lead_.value) first = encode_character(point);
      }
      return lead_.value < 0x80 && to_any_draw(first, 0x80);
    }
    const bool can_try_all =
        lead_.value <= 128 && (lead_.kind != DrawKind::number || outline_.draws.size() == 1);
    if (can_try_all) return to_any_draw(12, 128);
    for (std::uint64_t step = 3; step <= 16; ++step) {
      if (by_steps_of(step)) return true;
    }
    for (std::uint64_t bit = std::bit_floor(distance_); bit > 0; bit /= 2) {
      if ((distance_ & bit) != 0 && to_distance(distance_ ^ bit, down_)) return true;
    }
    for (const std::uint64_t step : {60U, 100U, 256U, 400U, 1000U, 1024U, 3600U, 65536U}) {
      if (by_steps_of(step)) return true;
    }
    return to_distance(distance_ / 2, down_) || to_distance(distance_ / 10, down_);
  }

 private:
  bool to_draw(std::uint64_t draw) {
    if (draw >= lead_.value) return false;
    Edit edit(outline_);
    for (const std::size_t at : places_) edit.set_number(at, lead_.range.decode(draw));
    return shrinker_.consider(edit);
  }

  bool to_any_draw(std::uint64_t from, std::uint64_t below) {
    for (std::uint64_t draw = from; draw < below; ++draw) {
      if (to_draw(draw)) return true;
    }
    return false;
  }

  bool to_distance(std::uint64_t distance, bool down) {
    const Range& range = lead_.range;
    if (distance > (down ? range.below : range.above())) return false;
    return to_draw(encode_position(range, down ? range.below - distance : range.below + distance));
  }

  bool by_steps_of(std::uint64_t step) {
    if (distance_ < step || !to_distance(distance_ - step, down_)) return false;
    find_least(distance_ / step - 1, [&](std::uint64_t steps) {
      return to_distance(distance_ % step + steps * step, down_);
    });
    return true;
  }

  /// For values that must differ.
  std::uint64_t first_unused() const {
    std::array<bool, 256> used = {};
    for (const std::size_t at : outline_.draws) {
      const std::uint64_t draw = outline_.tokens[at].value;
      if (draw < used.size() && outline_.alike(at, places_.front())) used[draw] = true;
    }
    return static_cast<std::uint64_t>(std::find(used.begin(), used.end(), false) - used.begin());
  }

  bool to_first_of_a_class() {
    return std::any_of(firsts_of_classes.begin(), firsts_of_classes.end(),
                       [&](char32_t first) { return to_draw(encode_character(first)); });
  }

  bool to_real(double magnitude) { return to_draw(encode_magnitude(magnitude)); }

  bool lower_real() {
    constexpr double largest = std::numeric_limits<double>::max();
    const double magnitude = decode_magnitude(lead_.value);
    if (!std::isfinite(magnitude)) {
      return to_real(largest) || to_real(std::numeric_limits<double>::infinity()) ||
             to_real(magnitude);
    }
    const std::uint64_t scale = lead_.value >> real_count_bits;
    if (scale > finest_real_scale) {
      if (to_draw(real_count_mask) || to_real(0x1p53) || to_real(magnitude)) return true;
      // These are in the order of their bits.
      const auto first = std::bit_cast<std::uint64_t>(0x1p53);
      const auto works = [&](std::uint64_t more) {
        return to_real(std::bit_cast<double>(first + more));
      };
      const std::uint64_t more = std::bit_cast<std::uint64_t>(magnitude) - first;
      if (magnitude <= 0x1p53 || !works(more - 1)) return false;
      find_least(more - 1, works);
      return true;
    }
    return to_fewer_fraction_bits(magnitude, scale) || to_lower_count(scale) ||
           to_draw(lead_.value & real_count_mask);
  }

  bool to_fewer_fraction_bits(double magnitude, std::uint64_t scale) {
    const auto works = [&](std::uint64_t bits) {
      const int shift = static_cast<int>(bits);
      const double scaled = std::ldexp(magnitude, shift);
      return to_real(std::ldexp(std::floor(scaled), -shift)) ||
             to_real(std::ldexp(std::ceil(scaled), -shift));
    };
    return scale > 0 && (to_real(0.5) || find_least(scale, works) < scale);
  }

  /// Keeps a fraction's last bit, and then a fraction as it is, while the rest falls.
  bool to_lower_count(std::uint64_t scale) {
    const std::uint64_t count = lead_.value & real_count_mask;
    for (const std::uint64_t bits : {std::uint64_t{scale > 0 ? 1U : 0U}, scale, std::uint64_t{1}}) {
      if (bits >= real_count_bits || count >> bits == 0) continue;
      const auto works = [&](std::uint64_t steps) {
        return to_draw(lead_.value - (((count >> bits) - steps) << bits));
      };
      if (!works((count >> bits) - 1)) continue;
      find_least((count >> bits) - 1, works);
      return true;
    }
    return false;
  }

  Shrinker& shrinker_;
  const Outline& outline_;
  std::vector<std::size_t> places_;
  TraceToken lead_;
  bool down_;
  std::uint64_t distance_;  ///< From the origin.
};

/// A list's length falls with its items, unless the list ended before it.
bool is_lowered_alone(const Outline& outline, std::size_t at) {
  const TraceToken& token = outline.tokens[at];
  return token.value != 0 && (token.kind != DrawKind::length ||
                              number_of(token) >= outline.span_around(at).children.size());
}

/// The places of the value at the draw `index`, if that is the first of them.
std::vector<std::size_t> equals_of(const Outline& outline, std::size_t index, bool only_alike) {
  const std::size_t lead = outline.draws[index];
  const TraceToken& token = outline.tokens[lead];
  std::vector<std::size_t> places;
  if (token.value == 0 || token.kind == DrawKind::length) return places;
  for (const std::size_t at : outline.draws) {
    const TraceToken& other = outline.tokens[at];
    if (other.kind != token.kind || number_of(other) != number_of(token) ||
        (only_alike && !outline.alike(at, lead))) {
      continue;
    }
    if (at < lead) break;
    places.push_back(at);
  }
  return places;
}

}  // namespace

void lower_each(Shrinker& shrinker) {
  shrinker.for_each(draw_count, [&](const Outline& outline, std::size_t index) {
    // In a long run of one value, the first stands for all.
    const bool repeats = index >= 64 && outline.values[index] == outline.values[index - 1];
    const std::size_t at = outline.draws[index];
    if (!repeats && is_lowered_alone(outline, at)) Lowering(shrinker, outline, {at}).quickly();
  });
}

void lower_equals(Shrinker& shrinker) {
  shrinker.for_each(draw_count, [&](const Outline& outline, std::size_t index) {
    if (index > 500) return;  // Each looks through all the draws.
    for (const bool only_alike : {false, true}) {
      const std::vector<std::size_t> places = equals_of(outline, index, only_alike);
      if (places.size() > 1 && Lowering(shrinker, outline, places).quickly()) return;
    }
  });
}

void lower_by_leaps(Shrinker& shrinker) {
  shrinker.for_each(draw_count, [&](const Outline& outline, std::size_t index) {
    const std::size_t at = outline.draws[index];
    if (!is_lowered_alone(outline, at) || Lowering(shrinker, outline, {at}).by_leaps()) return;
    const std::vector<std::size_t> places = equals_of(outline, index, true);
    if (places.size() > 1) Lowering(shrinker, outline, places).by_leaps();
  });
}

}  // namespace assay::detail
