// Virtual time, and the judgement that a run will never end.
//
// Time creeps with each step and each reading of a clock. It jumps to the next deadline when no
// thread can run, and also when the threads that can have been spinning or working for a while. A
// long loop looks just like a spin, so a jump or a verdict may be hasty. The search therefore
// confirms each failure that had one, with the most patience.
#pragma once

#include <cstdint>
#include <ctime>

#include "thread.hpp"

namespace assay::detail::interleave {

class Timeline {
 public:
  void begin(const Settings& settings);

  Moment now() const { return skipped_ + 2 * static_cast<Moment>(steps); }
  /// False for a clock that counts processor time, which stays real.
  static bool is_virtual(clockid_t clock);
  timespec read(clockid_t clock);
  Moment moment_of(clockid_t clock, const timespec& time) const;
  Moment moment_after(const timespec& span) const;

  /// Shared memory has changed, or a thread has begun or ended.
  void note_change() {
    ++changes;
    changed_at_ = steps;
  }
  /// Every thread that can run has spun since the last change.
  void note_idle_round() { ++idle_rounds_; }
  /// Whether the running threads are taken to wait for time to pass. `deadline` is the next one.
  bool is_awaited(Moment deadline) const;
  /// Skips to `deadline`, or less far if a thread is watching the clock.
  void jump(Moment deadline);
  /// `is_expected`: a thread that is not running has a deadline, so something may yet change.
  bool is_endless(bool is_expected) const;
  /// With the most patience, lets this much real time pass, while any is left to spend.
  void wait_really(Moment span);

  std::uint64_t steps = 0;
  std::uint64_t changes = 1;

 private:
  static constexpr int clock_count = CLOCK_TAI + 1;

  Moment origins_[clock_count] = {};
  Moment skipped_ = 0;
  std::uint64_t patience_ = 0;
  std::uint64_t unhurried_steps_ = 0;  ///< Until then, time jumps only when no thread can run.
  std::uint64_t most_steps_ = 0;
  std::uint64_t most_quiet_steps_ = 0;
  std::uint64_t changed_at_ = 0;
  std::uint64_t jumped_at_ = 0;
  std::uint64_t idle_rounds_ = 0;
  std::uint64_t readings_ = 0;  ///< Since the last jump.
  Moment stride_ = 0;
  Moment real_time_left_ = 0;
  bool has_jumped_ = false;
};

}  // namespace assay::detail::interleave
