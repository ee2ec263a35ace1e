// What the scheduler in a test's process is told, and what it tells. All of it is plain data.
//
// One thread runs at a time. Left alone, it runs until it waits, spins or ends, and then the next
// in order of creation goes on. A schedule is the list of the places where something else is done.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>

namespace assay::detail::interleave {

/// In order of creation. The main thread is 0.
using ThreadId = std::uint32_t;
inline constexpr ThreadId no_thread = ~ThreadId{0};

/// A hash of a place in the code and of the last few calls that led there. It is the same in each
/// process of one executable.
using Site = std::uint32_t;

/// When `thread` comes to `site` and has been there `visit` times, the turn or the wake-up goes to
/// `to`. Its meaning does not depend on what other threads did, so it survives a schedule's edits.
struct Switch {
  ThreadId thread = 0;
  Site site = 0;
  std::uint32_t visit = 0;
  ThreadId to = 0;

  auto operator<=>(const Switch&) const = default;
};

inline constexpr int most_patience = 3;

struct Settings {
  /// Zero follows the script. Any other picks a random schedule, which stops threads only at the
  /// sites of the script, if there is one.
  std::uint64_t seed = 0;
  /// How many choices a run offers, and at how many sites, as far as that is known.
  std::uint64_t points = 0;
  std::uint64_t sites = 0;
  /// The most steps that a passing run has taken, or zero.
  std::uint64_t steps = 0;
  /// How slow the scheduler is to take a busy thread for one that spins. With the most, sleeps also
  /// take real time for a while, so that whatever is outside the process can keep up.
  int patience = 0;
  /// How often a random schedule may stop a thread that could go on. Negative for any number.
  int most_stops = -1;
  bool finds_races = false;
  bool narrates = false;
  /// The scheduler stays out of it, so the test runs as it does under `assay run`.
  bool is_free = false;
};

struct Script {
  Settings settings;
  const Switch* switches;
  std::size_t switch_count;
  /// The plain accesses at which a thread may be stopped.
  const Site* racy_sites;
  std::size_t racy_count;
};

enum class Action : std::uint8_t {
  read,
  write,
  load,
  store,
  update,
  lock,
  lock_shared,
  try_lock,
  unlock,
  wait,  ///< On a condition variable.
  notify,
  acquire,  ///< A semaphore.
  release,
  arrive,     ///< At a barrier.
  wait_word,  ///< On a futex, as futures, latches and atomics do.
  wake_word,
  initialise,  ///< A local static, or `call_once`.
  start,
  join,
  sleep,
  yield,
  end,
};

/// Why a run cannot be controlled.
enum class Obstacle : std::uint8_t { foreign_thread, signal, outside_help, cancellation, futex };

/// One event of a run. A stack trace may follow it.
struct Note {
  enum class Kind : std::uint8_t {
    first_thread,
    switched,   ///< `at`, where the thread could not have gone on.
    preempted,  ///< `at`, where it could.
    racy_site,
    skipped_time,
    kernel_timeout,  ///< A `poll` or the like has timed out, or a socket may.
    gave_up,
    totals,
    // The run ends with one of these for each thread that is left.
    deadlocked,
    endless,
    // Only where it narrates.
    takes_turn,
    did,
    stopped,
    waits,
    times_out,
    spins,
  };

  Kind kind = {};
  Action action = {};
  Obstacle obstacle = {};
  bool is_waiting = false;  ///< Of a thread that is left.
  Switch at = {};
  ThreadId other = no_thread;  ///< That it starts, joins or waits for.
  std::uint64_t object = 0;    ///< An address.
  std::uint64_t points = 0;
  std::uint64_t sites = 0;
  std::uint64_t steps = 0;
};

// A test executable defines these for the hooks. In any other program the hooks control nothing.

/// Null when this process is not to be controlled.
const Script* script_of_process();
void tell(const Note& note, bool with_stack);
/// Whether a child, a timer or more than `threads` threads could still wake one that waits.
bool has_outside_help(std::size_t threads);
[[noreturn]] void end_process();

/// The hooks define this.
Note totals_so_far();

}  // namespace assay::detail::interleave
