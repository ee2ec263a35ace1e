// What a case has given `assay::maximize`.
#pragma once

#include <array>
#include <cstddef>
#include <mutex>
#include <span>
#include <string_view>
#include <utility>

#include "assay/trial/body.hpp"

namespace assay::detail {

/// Takes the calls of `assay::maximize` while it lives. Each line that calls it is an aim of its
/// own.
class Scoreboard {
 public:
  static constexpr std::size_t most_aims = 8;

  struct Score {
    Position place;
    double value = 0;  ///< The highest of the case.
  };

  Scoreboard();
  ~Scoreboard();
  Scoreboard(const Scoreboard&) = delete;
  Scoreboard& operator=(const Scoreboard&) = delete;

  /// Safe to call from any thread.
  void add(double value, Position place);
  /// Those of the case that has ended. They last until the next call of `add`.
  std::span<const Score> take() { return {scores_.data(), std::exchange(size_, 0)}; }

 private:
  Scoreboard* outer_;
  std::mutex mutex_;
  std::array<Score, most_aims> scores_;
  std::size_t size_ = 0;
};

inline bool is_same_place(Position one, Position other) {
  return one.line == other.line && std::string_view(one.file) == other.file;
}

}  // namespace assay::detail
