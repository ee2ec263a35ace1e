// Making the operands of one comparison equal, by the variables that move them.
#include <algorithm>
#include <cmath>

#include "study.hpp"

namespace assay::detail {

// On success `edited_` is the solution.
bool Study::solve_along(const Operands& operands, const Influence& influence, Point& nearest) {
  const Variable& variable = influence.variable;
  const auto read_at = [&](std::uint64_t position) {
    return read_with(operands, variable, position);
  };
  const bool is_integral = operands.kind != Comparison::Kind::reals && !variable.is_real();
  const std::size_t bits =
      operands.kind == Comparison::Kind::texts ? 8 : 8 * std::size_t{operands.width};
  const Point from = nearest;
  const auto slope = is_integral ? influence.slope(operands.reading) : std::nullopt;
  if (const auto root =
          slope ? root_of_line(from, *slope, std::min<std::size_t>(bits, 64), variable.bound)
                : std::nullopt) {
    if (const auto reading = read_at(*root); reading && reading->is_equal())
      nearest = {*root, *reading};
  }
  if (!nearest.reading.is_equal()) {
    // Other variables may have been changed since this one was probed.
    Point second = influence.probed;
    second.reading.gap += from.reading.gap - operands.reading.gap;
    if (from.reading.difference != operands.reading.difference)
      second.reading.bits = second.reading.gap == 0 ? 0 : 1;
    nearest = descend(read_at, from, second, variable.bound);
  }
  if (!nearest.reading.is_equal()) {
    return is_integral && variable.bound > 0xFF && !variable.moves_others() &&
           solve_from_lowest_bit(read_at, from, variable.bound);
  }
  // The comparison may be for less or for more.
  for (const std::uint64_t beside : {nearest.position - 1, nearest.position + 1}) {
    if (beside <= variable.bound) read_at(beside);
  }
  const auto last = read_at(nearest.position);
  return last && last->is_equal();
}

bool Study::solve_by_flips(const Target& target) {
  const Operands& operands = target.operands;
  std::vector<std::pair<const Variable*, std::uint64_t>> flips;
  std::vector<std::uint64_t> changes;
  const auto flipped = [&](std::span<const std::size_t> chosen) {
    edited_ = base_;
    for (const std::size_t at : chosen) {
      const Variable now =
          variable_of_cell(edited_.view(), flips[at].first->node, flips[at].first->at);
      move_to(edited_, now, now.position ^ flips[at].second);
    }
    return read_edited(operands, *flips[chosen.back()].first);
  };
  const std::size_t enough = 8 * std::size_t{operands.width} + 24;
  for (auto influence = target.influences.rbegin(); influence != target.influences.rend();
       ++influence) {
    const Variable& variable = influence->variable;
    if (variable.kind != Variable::Kind::integer || (variable.bound & (variable.bound + 1)) != 0)
      continue;
    for (std::uint64_t bit = 1; bit != 0 && bit <= variable.bound && flips.size() < enough;
         bit *= 2) {
      flips.emplace_back(&variable, bit);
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
  last_run_ += variables_.size() < 64 ? 256 : 0;
  find_influences();
  target = std::move(open_.front());
  // The caller may be going through these.
  open_.swap(others);
  guards_.swap(guards);
  return solve(target);
}

bool Study::solve(Target& target) {
  const Operands& operands = target.operands;
  if (mends_ && substitute(operands, 4)) return true;
  if (target.influences.empty()) return false;
  add_fields(target);
  // Wide variables first, and among the rest those with the longest steps, as digits are found.
  const auto reach = [&](const Influence& influence) {
    const double step = std::fabs(influence.probed.reading.gap - operands.reading.gap);
    return std::tuple(
        influence.variable.kind != Variable::Kind::length && influence.variable.bound > 0xFF,
        influence.variable.kind != Variable::Kind::hexadecimal,
        influence.variable.kind != Variable::Kind::length, step);
  };
  std::ranges::stable_sort(target.influences, std::ranges::greater(), reach);

  const Sample first = base_;
  Reading reading = operands.reading;
  bool is_solved = false;
  for (const Influence& influence : target.influences) {
    Point nearest{influence.variable.position, reading};
    is_solved = !is_spent() && solve_along(operands, influence, nearest);
    if (is_solved || is_spent()) break;
    // A total may need each of its parts. Spelled numbers and fields overlap the other variables.
    if (influence.variable.kind > Variable::Kind::real ||
        nearest.position == influence.variable.position)
      continue;
    move_to(base_, influence.variable, nearest.position);
    reading = nearest.reading;
  }
  base_ = first;
  if (is_solved || is_spent() || operands.kind == Comparison::Kind::reals) return is_solved;
  if (solve_by_flips(target)) return true;

  // A table, or a change of case, follows no arithmetic.
  std::size_t tried = 0;
  for (const Influence& influence : target.influences) {
    const Variable& variable = influence.variable;
    if (variable.kind != Variable::Kind::integer || variable.bound > 0xFF || ++tried > 2 ||
        is_spent())
      continue;
    const auto read_at = [&](std::uint64_t position) {
      return read_with(operands, variable, position);
    };
    if (try_each(read_at, {variable.position, operands.reading}, variable.bound).reading.is_equal())
      return true;
  }
  return false;
}

std::uint64_t Study::path_at(const Variable& variable, std::uint64_t position) {
  edited_ = base_;
  move_to(edited_, variable, position);
  runner_.run(edited_.view());
  return runner_.path();
}

// Each point's `bits` are its path.
void Study::bisect(const Variable& variable, Point low, Point high) {
  if (low.reading.bits == high.reading.bits || high.position - low.position < 2 || is_spent())
    return;
  const std::uint64_t position = low.position + (high.position - low.position) / 2;
  const Point middle{position, {.bits = path_at(variable, position)}};
  bisect(variable, low, middle);
  bisect(variable, middle, high);
}

// This needs no comparison to be told of. A narrow range lies at the border between two paths, or
// around a constant of the code.
void Study::explore_reals() {
  if (nearby_reals_.size() > 16)
    nearby_reals_.erase(nearby_reals_.begin(), nearby_reals_.end() - 16);
  std::vector<Variable> reals;
  for (const Variable& variable : variables_) {
    const bool is_wanted =
        variable.kind == Variable::Kind::real || (variable.is_real() && !nearby_reals_.empty());
    if (is_wanted) reals.push_back(variable);
  }
  const std::uint64_t last_run = last_run_;
  for (std::size_t left = std::min<std::size_t>(reals.size(), 4); left > 0; --left) {
    std::swap(reals[runner_.rng().index(reals.size())], reals.back());
    const Variable variable = reals.back();
    reals.pop_back();
    std::vector<std::uint64_t> positions = {0, variable.position, variable.bound};
    for (const double constant : nearby_reals_) {
      for (const double value : {constant, -constant, 0.0}) {
        if (const auto position = variable.position_of(value)) positions.push_back(*position);
      }
    }
    std::ranges::sort(positions);
    positions.erase(std::unique(positions.begin(), positions.end()), positions.end());
    std::vector<Point> points;
    for (const std::uint64_t position : positions) {
      if (!points.empty()) {
        const std::uint64_t between = position - (position - points.back().position) / 2;
        points.push_back({between, {.bits = path_at(variable, between)}});
      }
      points.push_back({position, {.bits = path_at(variable, position)}});
    }
    last_run_ = runner_.runs() + (variable.kind == Variable::Kind::real ? 400 : 64);
    for (std::size_t at = points.size() - 1; at > 0; --at)
      bisect(variable, points[at - 1], points[at]);
  }
  last_run_ = std::max(last_run, reals.empty() ? last_run : runner_.runs() + 256);
}

}  // namespace assay::detail
