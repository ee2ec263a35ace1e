// Clocks and sleeps. Assay's own work reads the real clocks, since its supervisor does.
#include "locks.hpp"
#include "real.hpp"

namespace assay::detail::interleave {
namespace {

int read_clock(const void* code, clockid_t clock, timespec* time) {
  if (Timeline::is_virtual(clock) && !OwnWork::active()) {
    if (const Inside self; self) {
      scheduler.poll(*self, {Action::yield, self->site_of(code), nullptr});
      *time = scheduler.time.read(clock);
      return 0;
    }
  }
  return real().clock_gettime(clock, time);
}

/// False if the C library is to do it, or to refuse it.
bool sleep_virtually(const void* code, const timespec& time, clockid_t clock = CLOCK_MONOTONIC,
                     bool is_span = true) {
  if (time.tv_sec < 0 || time.tv_nsec < 0 || time.tv_nsec > 999'999'999 ||
      !Timeline::is_virtual(clock))
    return false;
  scheduler.begin();
  const Inside self;
  if (!self) return false;
  const Step step{Action::sleep, self->site_of(code), nullptr};
  const Moment deadline =
      is_span ? scheduler.time.moment_after(time) : scheduler.time.moment_of(clock, time);
  self->next = step;
  deadline > scheduler.time.now() ? void(scheduler.wait(*self, deadline))
                                  : scheduler.yield(*self, step);
  return true;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
ASSAY_HOOK int clock_gettime(clockid_t clock, timespec* time) noexcept {
  return read_clock(ASSAY_CALLER, clock, time);
}
ASSAY_HOOK int timespec_get(timespec* time, int base) noexcept {
  return base == TIME_UTC && read_clock(ASSAY_CALLER, CLOCK_REALTIME, time) == 0 ? base : 0;
}
ASSAY_HOOK int gettimeofday(timeval* time, void* zone) noexcept {
  timespec now{};
  const int result = zone != nullptr ? real().gettimeofday(time, zone) : 0;
  read_clock(ASSAY_CALLER, CLOCK_REALTIME, &now);
  *time = {now.tv_sec, now.tv_nsec / 1000};
  return result;
}
ASSAY_HOOK time_t time(time_t* copy) noexcept {
  timespec now{};
  read_clock(ASSAY_CALLER, CLOCK_REALTIME, &now);
  if (copy != nullptr) *copy = now.tv_sec;
  return now.tv_sec;
}

ASSAY_HOOK int nanosleep(const timespec* span, timespec* left) {
  return sleep_virtually(ASSAY_CALLER, *span) ? 0 : real().nanosleep(span, left);
}
ASSAY_HOOK int clock_nanosleep(clockid_t clock, int flags, const timespec* time, timespec* left) {
  return sleep_virtually(ASSAY_CALLER, *time, clock, (flags & TIMER_ABSTIME) == 0)
             ? 0
             : real().clock_nanosleep(clock, flags, time, left);
}
ASSAY_HOOK int usleep(useconds_t span) {
  const timespec length{span / 1'000'000, static_cast<long>(span % 1'000'000) * 1000};
  return sleep_virtually(ASSAY_CALLER, length) ? 0 : real().usleep(span);
}
ASSAY_HOOK unsigned sleep(unsigned seconds) {
  return sleep_virtually(ASSAY_CALLER, {seconds, 0}) ? 0 : real().sleep(seconds);
}
ASSAY_HOOK int sched_yield() noexcept {
  const Inside self;
  if (!self) return real().sched_yield();
  scheduler.yield(*self, {Action::yield, self->site_of(ASSAY_CALLER), nullptr});
  return 0;
}
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)

}  // namespace assay::detail::interleave
