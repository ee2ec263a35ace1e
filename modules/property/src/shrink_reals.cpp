// The passes for reals, whose draws are in no order that a search could bisect: see codes.hpp.
#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "codes.hpp"
#include "passes.hpp"

namespace assay::detail {
namespace {

using ToDraw = FunctionRef<bool(std::uint64_t)>;

/// For a magnitude past 2^53. These are in the order of their bits.
bool lower_huge(double magnitude, ToDraw to_draw) {
  const auto first = std::bit_cast<std::uint64_t>(0x1p53);
  const auto works = [&](std::uint64_t more) {
    return to_draw(encode_magnitude(std::bit_cast<double>(first + more)));
  };
  const std::uint64_t more = std::bit_cast<std::uint64_t>(magnitude) - first;
  if (works(0) || works(more)) return true;
  if (magnitude <= 0x1p53 || !works(more - 1)) return false;
  find_least(more - 1, works);
  return true;
}

bool drop_fraction_bits(double magnitude, std::uint64_t scale, ToDraw to_draw) {
  const auto works = [&](std::uint64_t bits) {
    const int shift = static_cast<int>(bits);
    const double scaled = std::ldexp(magnitude, shift);
    return to_draw(encode_magnitude(std::ldexp(std::floor(scaled), -shift))) ||
           to_draw(encode_magnitude(std::ldexp(std::ceil(scaled), -shift)));
  };
  return to_draw(encode_magnitude(0.5)) || find_least(scale, works) < scale;
}

/// Lowers the count of `draw`, all but its lowest `kept` bits.
bool lower_count(std::uint64_t draw, std::uint64_t kept, ToDraw to_draw) {
  const std::uint64_t steps = kept < real_count_bits ? (draw & real_count_mask) >> kept : 0;
  const auto works = [&](std::uint64_t left) { return to_draw(draw - ((steps - left) << kept)); };
  if (steps == 0 || !works(steps - 1)) return false;
  find_least(steps - 1, works);
  return true;
}

bool has_sign(const Outline& outline, std::size_t at) {
  return at + 1 < outline.tokens.size() && outline.tokens[at + 1].is_draw() &&
         outline.tokens[at + 1].kind == DrawKind::sign;
}

/// With its sign, where that is drawn.
double real_at(const Outline& outline, std::size_t at) {
  const double magnitude = decode_magnitude(outline.tokens[at].value);
  return has_sign(outline, at) && outline.tokens[at + 1].value != 0 ? -magnitude : magnitude;
}

struct NewReal {
  std::size_t at;
  double value;
};

/// Tries these values, if the first is simpler than the one that it replaces.
bool try_reals(Shrinker& shrinker, const Outline& outline, const std::vector<NewReal>& reals) {
  const auto rank = [](double value) { return std::pair(encode_magnitude(value), value < 0); };
  if (rank(reals[0].value) >= rank(real_at(outline, reals[0].at))) return false;
  Edit edit(outline);
  for (const auto& [at, value] : reals) {
    edit.set(at, encode_magnitude(value));
    if (has_sign(outline, at)) edit.set(at + 1, value < 0 ? 1 : 0);
  }
  return shrinker.improves(edit);
}

/// Has `go` take as much of `value` as it can, in whole numbers.
bool take_far(double value, FunctionRef<bool(double)> go) {
  return std::fabs(value) < 0x1p53 &&
         go_far(static_cast<std::uint64_t>(std::fabs(value)), [&](std::uint64_t steps) {
           return go(std::copysign(static_cast<double>(steps), value));
         });
}

/// Keeps their differences, or else their ratios, while the first gets simpler.
bool lower_group(Shrinker& shrinker, const Outline& outline,
                 const std::vector<std::size_t>& group) {
  const auto change = [&](double less, double divisor) {
    std::vector<NewReal> reals;
    for (const std::size_t at : group)
      reals.push_back({at, (real_at(outline, at) - less) / divisor});
    return try_reals(shrinker, outline, reals);
  };
  const double lead = real_at(outline, group.front());
  return change(lead, 1) || change(0, lead) || change(0, -1) || change(0, 2) || change(0, 0.5) ||
         change(lead - std::trunc(lead), 1) ||
         take_far(lead, [&](double part) { return change(part, 1); });
}

}  // namespace

bool lower_magnitude(std::uint64_t draw, ToDraw to_draw) {
  using Limits = std::numeric_limits<double>;
  const double magnitude = decode_magnitude(draw);
  const std::uint64_t scale = draw >> real_count_bits;
  if (scale == 0) return lower_count(draw, 0, to_draw) || lower_count(draw, 1, to_draw);
  if (!std::isfinite(magnitude)) {
    return to_draw(encode_magnitude(Limits::max())) ||
           to_draw(encode_magnitude(Limits::infinity())) || to_draw(encode_magnitude(magnitude));
  }
  if (scale > finest_real_scale) return to_draw(real_count_mask) || lower_huge(magnitude, to_draw);
  // The last bit of the fraction stays, and then all of it. At last it tries whole numbers.
  return drop_fraction_bits(magnitude, scale, to_draw) || lower_count(draw, 1, to_draw) ||
         lower_count(draw, scale, to_draw) || to_draw(draw & real_count_mask) ||
         to_draw(real_count_mask);
}

void lower_reals_together(Shrinker& shrinker, const Outline& outline, std::size_t at) {
  if (outline.tokens[at].kind != DrawKind::real || !std::isfinite(real_at(outline, at))) return;
  std::vector<std::size_t> all = {at};
  for (const std::size_t partner : partners_of(outline, at)) {
    if (lower_group(shrinker, outline, {at, partner})) return;
    all.push_back(partner);
  }
  if (all.size() > 2) lower_group(shrinker, outline, all);
}

}  // namespace assay::detail
