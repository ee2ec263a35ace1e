// The fakes that code is handed as objects, and that change nothing outside themselves.
#pragma once

#include <atomic>
#include <cerrno>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <istream>
#include <iterator>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <system_error>

#include "assay/base/error.hpp"
#include "assay/seams/file_system.hpp"
#include "assay/seams/system_info.hpp"
#include "assay/trial/body.hpp"
#include "assay/trial/context.hpp"
#include "assay/trial/last_check.hpp"

namespace assay {

// Time that moves only when told. A time that does not fit in 64 bits of nanoseconds (about 292
// years either side of the epoch) throws Error and changes nothing.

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
    return std::chrono::nanoseconds(static_cast<long long>(wide < 0 ? wide - 0.5L : wide + 0.5L));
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

// Short transfers and failures in mid-stream, which real files and sockets give only by chance.

/// A byte stream in memory that transfers short and fails on request. `read`, `write` and `flush`
/// follow POSIX: a failure is -1, with errno set. A bad range, or a count that would overflow,
/// throws Error and changes nothing. It is for one thread at a time.
class FakeStream {
 public:
  explicit FakeStream(std::string text = {});
  ~FakeStream();
  FakeStream(const FakeStream&) = delete;
  FakeStream& operator=(const FakeStream&) = delete;

  std::string input;         ///< What reads return. Append to it at any time.
  std::size_t position = 0;  ///< In `input`, of the next byte to be read.
  std::string output;        ///< What was written.

  /// The number of bytes moved; 0 at the end of `input`.
  std::ptrdiff_t read(void* into, std::size_t count);
  std::ptrdiff_t read(std::span<char> into) { return read(into.data(), into.size()); }
  std::ptrdiff_t read(std::span<char> into, std::size_t offset, std::size_t count);

  std::ptrdiff_t write(const void* bytes, std::size_t count);
  std::ptrdiff_t write(std::string_view bytes) { return write(bytes.data(), bytes.size()); }
  std::ptrdiff_t write(std::string_view bytes, std::size_t offset, std::size_t count);

  int flush();

  /// The same stream for code that takes a std::istream or std::ostream. It has no buffer, retries
  /// short transfers, and turns a failure into badbit.
  std::iostream& stream();
  operator std::iostream&() { return stream(); }  // NOLINT(google-explicit-constructor)

  /// From now on, a call moves at most `bytes`.
  void limit(std::size_t bytes);
  /// Reads, writes and flushes so far, the failed ones too.
  std::size_t calls() const { return calls_; }

  /// `count` more calls succeed, and the one after fails, moving nothing. It replaces an earlier
  /// fault that has not happened yet.
  void fail_after(std::size_t count, std::error_code error);
  void fail_after(std::size_t count, std::errc error) {
    fail_after(count, std::make_error_code(error));
  }
  void fail_after(std::size_t count, int error = EIO) {
    fail_after(count, std::error_code(error, std::generic_category()));
  }
  /// Of the latest call; none if it succeeded.
  std::error_code error() const { return error_; }

 private:
  class Adapter;
  struct Fault {
    std::size_t at_call;
    std::error_code error;
  };
  /// Counts a call. False when it is the one to fail.
  bool begin_call();

  std::optional<std::size_t> limit_;
  std::size_t calls_ = 0;
  std::optional<Fault> fault_;
  std::error_code error_;
  std::shared_ptr<Adapter> adapter_;
};

// Randomness that a failure's seed brings back. Each generator is for one thread at a time.

/// A standard random bit generator (SplitMix64). A seed gives the same numbers, from all of these
/// members, with every compiler and library; std::shuffle and the standard distributions do not.
class SeededRandom {
 public:
  using result_type = std::uint64_t;

  /// With the test's seed, which a failing test prints.
  SeededRandom() : state_(assay::seed()) {}
  explicit SeededRandom(std::uint64_t seed) : state_(seed) {}

  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return std::numeric_limits<result_type>::max(); }
  result_type operator()();

  /// From 0 up to, but not including, `bound`, each equally likely. Throws Error for 0.
  std::uint64_t below(std::uint64_t bound);

  template <std::random_access_iterator Iterator>
  void shuffle(Iterator first, Iterator last) {
    for (auto count = last - first; count > 1; --count) {
      const auto chosen = static_cast<decltype(count)>(below(static_cast<std::uint64_t>(count)));
      if (chosen != count - 1) std::ranges::iter_swap(first + chosen, first + (count - 1));
    }
  }
  template <class Range>
  void shuffle(Range&& items) {
    shuffle(std::ranges::begin(items), std::ranges::end(items));
  }

  bool operator==(const SeededRandom&) const = default;

 private:
  std::uint64_t state_;
};

// Files with no disk. A property holds it to RealFs, so what passes here passes there.

/// A FileSystem in memory, with the results and errors of a Linux disk. It starts as an empty
/// root folder, where relative paths start too. It has no links, owners, modes or times. Safe to
/// call from several threads.
class MemoryFs : public FileSystem {
 public:
  MemoryFs();
  ~MemoryFs() override;
  MemoryFs(const MemoryFs&) = delete;
  MemoryFs& operator=(const MemoryFs&) = delete;

  std::string read(const Path& file) override;
  void write(const Path& file, std::string_view bytes) override;
  void append(const Path& file, std::string_view bytes) override;
  void make_folder(const Path& folder) override;
  void remove(const Path& path) override;
  void rename(const Path& from, const Path& to) override;
  std::vector<std::string> list(const Path& folder) override;
  std::optional<FileStatus> status(const Path& path) override;

  /// From now on the files hold at most `bytes` in all. As on a full disk, a write that passes
  /// that keeps what fits and fails with ENOSPC.
  void set_capacity(std::size_t bytes);

 private:
  struct State;
  std::shared_ptr<State> state_;
};

// A machine that is what the test says it is. Safe to call from several threads.

/// A SystemInfo with scripted answers, each given as often as it is asked for. An answer that is
/// never asked for fails the test. So does a question with no answer, which also throws Error.
class ScriptedSys : public SystemInfo {
 public:
  struct Answers {
    std::optional<std::string> host_name = {};
    std::optional<int> cpu_count = {};
    std::optional<std::string> user = {};
  };

  /// Throws Error for an answer that no real system gives: an empty name, or no processors.
  explicit ScriptedSys(Answers answers, Position position = Position::here());
  ~ScriptedSys() override;

  std::string host_name() override;
  int cpu_count() override;
  std::string user() override;

 private:
  void check_all_asked() const;

  Answers answers_;
  Position position_;
  std::atomic<bool> asked_host_name_ = false;
  std::atomic<bool> asked_cpu_count_ = false;
  std::atomic<bool> asked_user_ = false;
  detail::LastCheck if_leaked_{[this] { check_all_asked(); }};
};

}  // namespace assay
