// Time that moves only when told. A time that does not fit in 64 bits of nanoseconds (about 292
// years either side of the epoch) throws Error and changes nothing.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>

#include "assay/base/error.hpp"

namespace assay {

namespace detail {

[[noreturn]] void throw_clock_overflow();

/// std::chrono's own conversion overflows silently: hours::max() would become a negative time.
template <class Rep, class Period>
std::chrono::nanoseconds checked_nanoseconds(std::chrono::duration<Rep, Period> span) {
  const long double wide = std::chrono::duration<long double, std::nano>(span).count();
  constexpr long double bound = 9223372036854775808.0L;
  if (!(wide >= -bound && wide < bound)) throw_clock_overflow();
  if constexpr (std::is_integral_v<Rep> && std::ratio_divide<Period, std::nano>::den == 1) {
    return std::chrono::duration_cast<std::chrono::nanoseconds>(span);
  } else {
    return std::chrono::nanoseconds(__builtin_llroundl(wide));
  }
}

}  // namespace detail

/// A clock to pass to the code under test. It starts at the epoch, and is safe to share between
/// threads.
class FakeClock {
 public:
  using duration = std::chrono::nanoseconds;
  using time_point = std::chrono::time_point<std::chrono::steady_clock, duration>;

  FakeClock() = default;
  template <class Rep, class Period>
  explicit FakeClock(std::chrono::duration<Rep, Period> since_epoch) {
    set(since_epoch);
  }
  template <class Clock, class Duration>
  explicit FakeClock(std::chrono::time_point<Clock, Duration> start) {
    set(start);
  }

  time_point now() const noexcept { return time_point(duration(since_epoch_.load())); }
  /// The same instant, for code that asks for the time of day.
  std::chrono::system_clock::time_point system_now() const noexcept {
    using Wall = std::chrono::system_clock;
    return Wall::time_point(std::chrono::floor<Wall::duration>(now().time_since_epoch()));
  }

  /// A negative span moves it back.
  template <class Rep, class Period>
  void advance(std::chrono::duration<Rep, Period> span) {
    add(detail::checked_nanoseconds(span));
  }

  template <class Rep, class Period>
  void set(std::chrono::duration<Rep, Period> since_epoch) {
    since_epoch_ = detail::checked_nanoseconds(since_epoch).count();
  }
  template <class Clock, class Duration>
  void set(std::chrono::time_point<Clock, Duration> time) {
    set(time.time_since_epoch());
  }

  /// These two return at once, with the clock moved. Like real sleeps they never move it back.
  template <class Rep, class Period>
  void sleep_for(std::chrono::duration<Rep, Period> span) {
    if (!(span < span.zero())) advance(span);
  }
  template <class Clock, class Duration>
  void sleep_until(std::chrono::time_point<Clock, Duration> time) {
    raise_to(detail::checked_nanoseconds(time.time_since_epoch()));
  }

 private:
  void add(duration span);
  void raise_to(duration since_epoch);

  std::atomic<std::int64_t> since_epoch_ = 0;
};

namespace detail {
/// Returns `clock`, which gets its present time back when the running scope ends.
FakeClock& until_scope_ends(FakeClock& clock);
}  // namespace detail

/// A FakeClock as a std::chrono clock type, for code that is a template over its clock. Each Tag
/// is a clock of its own. What a test, row, subtest or case does to it is undone when that ends.
template <class Tag = void>
class FakeChronoClock {
 public:
  using duration = FakeClock::duration;
  using rep = duration::rep;
  using period = duration::period;
  using time_point = std::chrono::time_point<FakeChronoClock>;
  static constexpr bool is_steady = false;

  static time_point now() noexcept { return time_point(clock_.now().time_since_epoch()); }

  static void advance(auto span) { detail::until_scope_ends(clock_).advance(span); }
  static void set(auto time) { detail::until_scope_ends(clock_).set(time); }
  static void sleep_for(auto span) { detail::until_scope_ends(clock_).sleep_for(span); }
  static void sleep_until(auto time) { detail::until_scope_ends(clock_).sleep_until(time); }

 private:
  static inline constinit FakeClock clock_;
};

}  // namespace assay
