// The passes that lower one value, in all the places where it must stay equal.
#include <algorithm>
#include <array>
#include <bit>

#include "codes.hpp"
#include "passes.hpp"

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
        down_(Offset(lead_).negative),
        distance_(Offset(lead_).distance) {}

  /// A handful of attempts when the value is already the least.
  bool quickly() {
    if (lead_.value == 0) return false;
    if (to_draw(0) || to_draw(1) || to_draw(2) || to_draw(first_unused())) return true;
    if (lead_.kind == DrawKind::real) {
      return lower_magnitude(lead_.value, [&](std::uint64_t draw) { return to_draw(draw); });
    }
    if (lead_.kind == DrawKind::character && to_first_of_a_class()) return true;
    return (down_ && to_distance(distance_, false)) || by_steps_of(1) || by_steps_of(2) ||
           to_draw(lead_.value - 1);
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
    // The fewer draws there are, the more small values each can afford to try.
    const std::uint64_t scanned = lead_.kind == DrawKind::number
                                      ? 256 / (outline_.draws.size() * outline_.draws.size())
                                      : 128;
    if (to_any_draw(12, scanned)) return true;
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
    return shrinker_.improves(edit);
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
      if (draw < used.size() && outline_.alike(at, places_.front()))
        used[static_cast<std::size_t>(draw)] = true;
    }
    return static_cast<std::uint64_t>(std::find(used.begin(), used.end(), false) - used.begin());
  }

  bool to_first_of_a_class() {
    return std::any_of(firsts_of_classes.begin(), firsts_of_classes.end(),
                       [&](char32_t first) { return to_draw(encode_character(first)); });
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

/// The places of the value at `lead`, if that is the first of them.
std::vector<std::size_t> equals_of(const Outline& outline, std::size_t lead, bool only_alike) {
  const TraceToken& token = outline.tokens[lead];
  std::vector<std::size_t> places;
  if (token.value == 0 || token.kind == DrawKind::length) return places;
  for (const std::size_t at : outline.draws) {
    const TraceToken& other = outline.tokens[at];
    const bool is_equal = other.kind == token.kind && number_of(other) == number_of(token);
    if (!is_equal || (only_alike && !outline.alike(at, lead))) continue;
    if (at < lead) break;
    places.push_back(at);
  }
  return places;
}

/// In a long run of one value, the first few stand for all.
bool repeats_earlier(const Outline& outline, std::size_t at) {
  const auto before = outline.draws_of({0, at});
  const auto equals = [&](std::size_t other) {
    return outline.tokens[other].value == outline.tokens[at].value;
  };
  return before.size() >= 64 && std::ranges::count_if(before.last(12), equals) >= 2;
}

}  // namespace

void lower_alone(Shrinker& shrinker, const Outline& outline, std::size_t at) {
  if (is_lowered_alone(outline, at) && !repeats_earlier(outline, at)) {
    Lowering(shrinker, outline, {at}).quickly();
  }
}

void lower_with_equals(Shrinker& shrinker, const Outline& outline, std::size_t at) {
  if (repeats_earlier(outline, at)) return;
  for (const bool only_alike : {false, true}) {
    const std::vector<std::size_t> places = equals_of(outline, at, only_alike);
    // Looking through a large case for each of its draws is work too.
    if (places.size() == 1 && outline.size() > 1000) shrinker.count_effort();
    if (places.size() > 1 && Lowering(shrinker, outline, places).quickly()) return;
  }
}

void lower_by_leaps(Shrinker& shrinker, const Outline& outline, std::size_t at) {
  if (!is_lowered_alone(outline, at) || repeats_earlier(outline, at)) return;
  if (Lowering(shrinker, outline, {at}).by_leaps()) return;
  const std::vector<std::size_t> places = equals_of(outline, at, true);
  if (places.size() > 1) Lowering(shrinker, outline, places).by_leaps();
}

}  // namespace assay::detail
