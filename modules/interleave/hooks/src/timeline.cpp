#include "timeline.hpp"

#include "real.hpp"

namespace assay::detail::interleave {
namespace {

constexpr Moment microsecond = 1000;
constexpr Moment second = 1'000'000'000;
/// Later deadlines are none. Programs use the largest time to say that.
constexpr Moment farthest = second * 3600 * 24 * 365 * 200;

Moment nanoseconds_in(const timespec& time) {
  if (time.tv_sec < 0) return 0;
  return time.tv_sec < farthest / second ? time.tv_sec * second + time.tv_nsec : never;
}

timespec timespec_of(Moment time) {
  return {static_cast<time_t>(time / second), static_cast<long>(time % second)};
}

}  // namespace

void Timeline::begin(const Settings& settings) {
  for (clockid_t clock = 0; clock < clock_count; ++clock) {
    timespec time{};
    if (is_virtual(clock)) real().clock_gettime(clock, &time);
    origins_[clock] = nanoseconds_in(time);
  }
  patience_ = std::uint64_t{1} << (3 * (settings.patience < 2 ? settings.patience : 2));
  most_quiet_steps_ = 400'000 * patience_;
  if (settings.patience == most_patience) {
    // A step takes some ten nanoseconds.
    unhurried_steps_ = 200'000'000;
    most_quiet_steps_ = 1'500'000'000;
    real_time_left_ = 2 * second;
  }
  if (settings.steps != 0)
    most_steps_ = unhurried_steps_ + 400'000 * patience_ + (100 + patience_) * settings.steps;
}

bool Timeline::is_virtual(clockid_t clock) {
  return clock == CLOCK_REALTIME || clock == CLOCK_MONOTONIC || clock == CLOCK_TAI ||
         (clock >= CLOCK_MONOTONIC_RAW && clock <= CLOCK_BOOTTIME);
}

timespec Timeline::read(clockid_t clock) {
  ++readings_;
  skipped_ += microsecond;
  return timespec_of(origins_[clock] + now());
}

Moment Timeline::moment_of(clockid_t clock, const timespec& time) const {
  const Moment moment = nanoseconds_in(time);
  return moment == never ? never : moment - origins_[is_virtual(clock) ? clock : CLOCK_MONOTONIC];
}

Moment Timeline::moment_after(const timespec& span) const {
  const Moment length = nanoseconds_in(span);
  return length >= farthest - now() ? never : now() + length;
}

bool Timeline::is_awaited(Moment deadline) const {
  if (deadline == never && readings_ < 8) return false;
  return steps >= unhurried_steps_ &&
         steps - jumped_at_ + 4000 / patience_ * idle_rounds_ >= 40'000 * patience_;
}

void Timeline::jump(Moment deadline) {
  // Real timers are late too. So threads that sleep alike wake together, and can race.
  constexpr Moment slack = 200 * microsecond;
  const bool is_watched = readings_ >= 8 && idle_rounds_ > 0;
  stride_ = is_watched || deadline == never ? stride_ + stride_ / 4 + 5 * slack : 0;
  Moment span = deadline == never ? stride_ : deadline - now() + slack;
  if (stride_ != 0 && stride_ < span) span = stride_;
  if (span < farthest - now()) skipped_ += span;
  wait_really(span);
  // A loop that watches the clock is getting somewhere, for as long as a test could mean to wait.
  if (stride_ != 0 && now() < 24 * 3600 * second) changed_at_ = steps;
  jumped_at_ = steps;
  idle_rounds_ = readings_ = 0;
  if (!has_jumped_) tell({.kind = Note::Kind::skipped_time}, false);
  has_jumped_ = true;
}

bool Timeline::is_endless(bool is_expected) const {
  return (most_steps_ != 0 && steps > most_steps_) ||
         (!is_expected && steps - changed_at_ > most_quiet_steps_);
}

void Timeline::wait_really(Moment span) {
  if (real_time_left_ == 0) return;
  if (span >= real_time_left_) {
    if (has_outside_help(SIZE_MAX)) give_up(Obstacle::outside_help);
    span = real_time_left_;
  }
  real_time_left_ -= span;
  const timespec length = timespec_of(span);
  real().nanosleep(&length, nullptr);
}

}  // namespace assay::detail::interleave
