#include "time_shares.hpp"

#include <algorithm>

namespace assay::detail {
namespace {

/// A shorter one would be mostly its start.
constexpr double shortest_turn_ms = 40;
constexpr double first_turn_ms = 250;
/// Jobs learn of each other's cases between turns, and an interrupt loses a turn's.
constexpr double longest_turn_ms = 20'000;

}  // namespace

TimeShares::TimeShares(std::size_t properties, std::size_t jobs, double total_ms)
    : shares_(properties), jobs_(jobs), total_ms_(total_ms) {}

std::vector<std::size_t> TimeShares::candidates(double left_ms) const {
  std::vector<std::size_t> found;
  for (std::size_t index = 0; index < shares_.size(); ++index) {
    const Share& share = shares_[index];
    // The first turn finds out which failures are known already, so it runs alone.
    const bool may_run = share.turns == 0 ? share.running == 0 : left_ms >= shortest_turn_ms;
    if (may_run && !share.is_retired) found.push_back(index);
  }
  std::ranges::stable_sort(found, {}, [&](std::size_t index) {
    return shares_[index].used_ms * (1U << std::min(2 * shares_[index].barren_turns, 4));
  });
  return found;
}

double TimeShares::begin_turn(std::size_t property, double left_ms) {
  const auto rivals = static_cast<double>(std::ranges::count(shares_, false, &Share::is_retired));
  const double part_ms = total_ms_ * std::min(static_cast<double>(jobs_) / rivals, 1.0) / 4;
  Share& share = shares_[property];
  double length = std::min(std::max(share.used_ms, first_turn_ms), part_ms);
  if (rivals == 1 && jobs_ == 1) length = longest_turn_ms;
  length = std::min({std::max(length, shortest_turn_ms), longest_turn_ms, std::max(left_ms, 1.0)});
  share.used_ms += length;
  ++share.running;
  return length;
}

void TimeShares::end_turn(std::size_t property, double planned_ms, double taken_ms,
                          bool has_gained) {
  Share& share = shares_[property];
  share.used_ms += taken_ms - planned_ms;
  --share.running;
  ++share.turns;
  share.barren_turns = has_gained ? 0 : share.barren_turns + 1;
}

}  // namespace assay::detail
