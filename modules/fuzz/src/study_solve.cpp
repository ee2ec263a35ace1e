// Making the operands of one comparison equal, by the knobs that move them.
#include <algorithm>
#include <cmath>

#include "study.hpp"

namespace assay::detail {

// On success `edited_` is the solution.
bool Study::solve_along(const Operands& operands, const Lever& lever, Point& nearest) {
  const Knob& knob = lever.knob;
  const auto gauge = [&](std::uint64_t position) { return read_turned(operands, knob, position); };
  const bool is_integral = operands.kind != Comparison::Kind::reals && !knob.is_real();
  const std::size_t bits =
      operands.kind == Comparison::Kind::texts ? 8 : 8 * std::size_t{operands.width};
  const Point from = nearest;
  const auto slope = is_integral ? lever.slope(operands.reading) : std::nullopt;
  if (const auto root =
          slope ? root_of_line(from, *slope, std::min<std::size_t>(bits, 64), knob.bound)
                : std::nullopt) {
    if (const auto reading = gauge(*root); reading && reading->is_equal())
      nearest = {*root, *reading};
  }
  if (!nearest.reading.is_equal()) {
    // Other knobs may have been turned since this one was probed.
    Point second = lever.probed;
    second.reading.gap += from.reading.gap - operands.reading.gap;
    if (from.reading.difference != operands.reading.difference)
      second.reading.bits = second.reading.gap == 0 ? 0 : 1;
    nearest = descend(gauge, from, second, knob.bound);
  }
  if (!nearest.reading.is_equal()) {
    return is_integral && knob.bound > 0xFF && !knob.moves_others() &&
           solve_from_lowest_bit(gauge, from, knob.bound);
  }
  // The comparison may be for less or for more.
  for (const std::uint64_t beside : {nearest.position - 1, nearest.position + 1}) {
    if (beside <= knob.bound) gauge(beside);
  }
  const auto last = gauge(nearest.position);
  return last && last->is_equal();
}

bool Study::solve_by_flips(const Target& target) {
  const Operands& operands = target.operands;
  std::vector<std::pair<const Knob*, std::uint64_t>> flips;
  std::vector<std::uint64_t> changes;
  const auto flipped = [&](std::span<const std::size_t> chosen) {
    edited_ = base_;
    for (const std::size_t at : chosen) {
      const Knob now = knob_of_cell(edited_.view(), flips[at].first->node, flips[at].first->at);
      turn(edited_, now, now.position ^ flips[at].second);
    }
    return read_edited(operands, *flips[chosen.back()].first);
  };
  const std::size_t enough = 8 * std::size_t{operands.width} + 24;
  for (auto lever = target.levers.rbegin(); lever != target.levers.rend(); ++lever) {
    const Knob& knob = lever->knob;
    if (knob.kind != Knob::Kind::integer || (knob.bound & (knob.bound + 1)) != 0) continue;
    for (std::uint64_t bit = 1; bit != 0 && bit <= knob.bound && flips.size() < enough; bit *= 2) {
      flips.emplace_back(&knob, bit);
      const auto reading = flipped(std::array{flips.size() - 1});
      changes.push_back(reading ? reading->bits ^ operands.reading.bits : 0);
      // Most arithmetic shows at once that flips do not add up.
      if (flips.size() != 4) continue;
      const auto all = flipped(std::array<std::size_t, 4>{0, 1, 2, 3});
      if (all && (all->bits ^ operands.reading.bits) !=
                     (changes[0] ^ changes[1] ^ changes[2] ^ changes[3]))
        return false;
    }
  }
  const auto chosen = combine_flips(changes, operands.reading.bits);
  const auto reading = chosen && !chosen->empty() ? flipped(*chosen) : std::nullopt;
  return reading && reading->is_equal();
}

bool Study::solve_with_each(Target& target) {
  std::vector<Target> others = std::exchange(open_, {target});
  std::vector<Target> guards = std::exchange(guards_, {});
  last_run_ += knobs_.size() < 64 ? 256 : 0;
  find_levers();
  target = std::move(open_.front());
  // The caller may be going through these.
  open_.swap(others);
  guards_.swap(guards);
  return solve(target);
}

bool Study::solve(Target& target) {
  const Operands& operands = target.operands;
  if (mends_ && substitute(operands, 4)) return true;
  if (target.levers.empty()) return false;
  add_fields(target);
  // Wide knobs first, and among the rest those with the longest steps, as digits are found.
  const auto reach = [&](const Lever& lever) {
    const double step = std::fabs(lever.probed.reading.gap - operands.reading.gap);
    return std::tuple(lever.knob.kind != Knob::Kind::length && lever.knob.bound > 0xFF,
                      lever.knob.kind != Knob::Kind::hexadecimal,
                      lever.knob.kind != Knob::Kind::length, step);
  };
  std::ranges::stable_sort(target.levers, std::ranges::greater(), reach);

  const Sample first = base_;
  Reading reading = operands.reading;
  bool is_solved = false;
  for (const Lever& lever : target.levers) {
    Point nearest{lever.knob.position, reading};
    is_solved = !is_spent() && solve_along(operands, lever, nearest);
    if (is_solved || is_spent()) break;
    // A total may need each of its parts. Spelled numbers and fields overlap the other knobs.
    if (lever.knob.kind > Knob::Kind::real || nearest.position == lever.knob.position) continue;
    turn(base_, lever.knob, nearest.position);
    reading = nearest.reading;
  }
  base_ = first;
  if (is_solved || is_spent() || operands.kind == Comparison::Kind::reals) return is_solved;
  if (solve_by_flips(target)) return true;

  // A table, or a change of case, follows no arithmetic.
  std::size_t tried = 0;
  for (const Lever& lever : target.levers) {
    const Knob& knob = lever.knob;
    if (knob.kind != Knob::Kind::integer || knob.bound > 0xFF || ++tried > 2 || is_spent())
      continue;
    const auto gauge = [&](std::uint64_t position) {
      return read_turned(operands, knob, position);
    };
    if (try_each(gauge, {knob.position, operands.reading}, knob.bound).reading.is_equal())
      return true;
  }
  return false;
}

std::uint64_t Study::path_at(const Knob& knob, std::uint64_t position) {
  edited_ = base_;
  turn(edited_, knob, position);
  bench_.run(edited_.view());
  return bench_.path();
}

// Each point's `bits` are its path.
void Study::bisect(const Knob& knob, Point low, Point high) {
  if (low.reading.bits == high.reading.bits || high.position - low.position < 2 || is_spent())
    return;
  const std::uint64_t position = low.position + (high.position - low.position) / 2;
  const Point middle{position, {.bits = path_at(knob, position)}};
  bisect(knob, low, middle);
  bisect(knob, middle, high);
}

// This needs no comparison to be told of. A narrow range lies at the border between two paths, or
// around a constant of the code.
void Study::explore_reals() {
  if (nearby_reals_.size() > 16)
    nearby_reals_.erase(nearby_reals_.begin(), nearby_reals_.end() - 16);
  std::vector<Knob> reals;
  for (const Knob& knob : knobs_) {
    const bool is_wanted =
        knob.kind == Knob::Kind::real || (knob.is_real() && !nearby_reals_.empty());
    if (is_wanted) reals.push_back(knob);
  }
  const std::uint64_t last_run = last_run_;
  for (std::size_t left = std::min<std::size_t>(reals.size(), 4); left > 0; --left) {
    std::swap(reals[bench_.dice().index(reals.size())], reals.back());
    const Knob knob = reals.back();
    reals.pop_back();
    std::vector<std::uint64_t> positions = {0, knob.position, knob.bound};
    for (const double constant : nearby_reals_) {
      for (const double value : {constant, -constant, 0.0}) {
        if (const auto position = knob.position_of(value)) positions.push_back(*position);
      }
    }
    std::ranges::sort(positions);
    positions.erase(std::unique(positions.begin(), positions.end()), positions.end());
    std::vector<Point> points;
    for (const std::uint64_t position : positions) {
      if (!points.empty()) {
        const std::uint64_t between = position - (position - points.back().position) / 2;
        points.push_back({between, {.bits = path_at(knob, between)}});
      }
      points.push_back({position, {.bits = path_at(knob, position)}});
    }
    last_run_ = bench_.runs() + (knob.kind == Knob::Kind::real ? 400 : 64);
    for (std::size_t at = points.size() - 1; at > 0; --at) bisect(knob, points[at - 1], points[at]);
  }
  last_run_ = std::max(last_run, reals.empty() ? last_run : bench_.runs() + 256);
}

}  // namespace assay::detail
