// Time limits. The supervisor enforces them and the test may ask about them, so both keep this
// same account.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "assay/base/time.hpp"
#include "assay/outcome/outcome.hpp"

namespace assay::detail {

inline constexpr std::chrono::milliseconds default_time_limit = std::chrono::seconds(60);

struct Deadline {
  Clock::time_point at;
  std::chrono::milliseconds limit;
};

/// The innermost limit alone applies, counted from the start of what set it. Time spent under an
/// inner limit does not count against an outer one. Zero means none.
class LimitStack {
 public:
  LimitStack(Clock::time_point start, std::chrono::milliseconds limit) : levels_{{start, limit}} {}

  void push(Clock::time_point now) { levels_.push_back({now, std::nullopt}); }
  void set(std::chrono::milliseconds limit) { levels_.back().limit = limit; }
  void pop(Clock::time_point now);
  std::optional<Deadline> deadline() const;

 private:
  struct Level {
    Clock::time_point start;
    std::optional<std::chrono::milliseconds> limit;
  };
  std::vector<Level> levels_;
};

Failure timeout_failure(std::chrono::milliseconds limit);

/// `limit` times `scale`, the value of ASSAY_TIMEOUT_SCALE. Throws Error for a bad value.
std::chrono::milliseconds scale_limit(std::chrono::milliseconds limit,
                                      const std::optional<std::string>& scale);

}  // namespace assay::detail
