// The running test's own view of its time limit. The supervisor or an understudy enforces it. In
// the bare binary a late test fails when it ends, and one that never would ends the process.
#pragma once

#include <chrono>

#include "assay/supervisor/events.hpp"

namespace assay::detail {

/// `limit` is scaled already.
void set_time_limit(std::chrono::milliseconds limit);
/// Does not count `spent` against any limit.
void forgive_time(Clock::duration spent);
/// Brings the bare binary's timer up to date with the limit, and with who enforces it.
void watch_for_hang();

/// A limit that is set while one lives ends with it.
class LimitLevel {
 public:
  LimitLevel();
  ~LimitLevel();
  LimitLevel(const LimitLevel&) = delete;
  LimitLevel& operator=(const LimitLevel&) = delete;
};

}  // namespace assay::detail
