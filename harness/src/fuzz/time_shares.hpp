// Which property gets the next turn, and how long that is. Each has one first. After that, one
// whose last turns found nothing new gets ever less of the time, but never none. It knows only
// numbers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace assay::detail {

class TimeShares {
 public:
  TimeShares(std::size_t properties, std::size_t jobs, double total_ms);

  /// Those that may have a turn now, the most deserving first. With no time left, only those that
  /// have had none.
  std::vector<std::size_t> candidates(double left_ms) const;
  /// Returns the length of the turn.
  double begin_turn(std::size_t property, double left_ms);
  void end_turn(std::size_t property, double planned_ms, double taken_ms, bool has_gained);
  /// It gets no more.
  void retire(std::size_t property) { shares_[property].is_retired = true; }
  bool has_had_turn(std::size_t property) const { return shares_[property].turns > 0; }

 private:
  struct Share {
    double used_ms = 0;  ///< With the planned length of those that are running.
    int turns = 0;       ///< That have ended.
    int running = 0;
    int barren_turns = 0;  ///< In a row.
    bool is_retired = false;
  };

  std::vector<Share> shares_;
  std::size_t jobs_;
  double total_ms_;
};

}  // namespace assay::detail
