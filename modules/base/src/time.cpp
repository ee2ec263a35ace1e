#include "assay/base/time.hpp"

#include <algorithm>

#include "assay/base/own_work.hpp"

namespace assay::detail {

Clock::time_point Clock::now() noexcept {
  const OwnWork own;
  return steady_clock::now();
}

double milliseconds_in(Clock::duration span) {
  return static_cast<double>(std::chrono::round<std::chrono::microseconds>(span).count()) / 1000;
}

double milliseconds_since_epoch() {
  return milliseconds_in(std::chrono::system_clock::now().time_since_epoch());
}

std::chrono::milliseconds as_time_limit(std::chrono::duration<double, std::milli> span) {
  constexpr decltype(span) longest = std::chrono::years(30);
  // By way of nanoseconds, or 0.07 s would be a hair over 70 ms.
  return std::chrono::ceil<std::chrono::milliseconds>(
      std::chrono::round<std::chrono::nanoseconds>(std::clamp(span, {}, longest)));
}

}  // namespace assay::detail
