// The clock that limits and durations are measured by, and the units that they are stored in.
#pragma once

#include <chrono>

namespace assay::detail {

/// The steady clock, also where `assay interleave` gives the test's own code a virtual one.
struct Clock : std::chrono::steady_clock {
  static time_point now() noexcept;
};

/// To the microsecond.
double milliseconds_in(Clock::duration span);
double milliseconds_since_epoch();

/// Rounded up, so that a short limit does not become none, and at most thirty years, so that it
/// can be added to the clock.
std::chrono::milliseconds as_time_limit(std::chrono::duration<double, std::milli> span);

}  // namespace assay::detail
