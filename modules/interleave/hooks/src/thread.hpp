// What the scheduler knows of one of the program's threads.
#pragma once

#include <pthread.h>

#include <cstdint>

#include "arena.hpp"
#include "host.hpp"

namespace assay::detail::interleave {

/// Nanoseconds of virtual time since control began.
using Moment = std::int64_t;
inline constexpr Moment never = INT64_MAX;

struct Step {
  Action action;
  Site site;
  const volatile void* object;
};

struct Thread {
  enum class State : std::uint8_t { runnable, waiting, ended };
  static constexpr unsigned kept_calls = 128;

  /// Of the place in the code that a hook returns to. Only a place's offset in its page counts,
  /// since that alone is the same wherever its file is loaded.
  Site site_of(const void* code) const {
    return static_cast<Site>(mixed(calls_with(code) + 1) >> 32U);
  }
  std::uint64_t calls_with(const void* code) const {
    return calls << 12U | (reinterpret_cast<std::uintptr_t>(code) & 0xFFFU);
  }

  ThreadId id;
  State state;
  /// While the scheduler runs on this thread or has stopped it, its hooks do nothing.
  bool is_inside;
  bool has_timed_out;
  int turn;  ///< A futex, which is 1 when the thread may go on.
  pthread_t handle;
  pid_t system_id;
  const char* stack_top;

  Step next;  ///< What it is about to do, or waits in.
  Moment deadline;
  std::uint64_t waiting_since;
  List<const volatile void*> locks;

  /// The count of all changes to shared memory when it last spun, plus one.
  std::uint64_t spun_at;
  struct Repeat {
    std::uint64_t key;
    std::uint64_t changes;
    std::uint32_t count;
  } repeats[8];
  /// Its last atomic operation, and the low half of the value that this saw.
  const volatile void* last_atomic;
  std::uint32_t last_seen;

  std::int64_t priority;
  std::uint32_t yields_to_ignore;
  std::uint16_t* clock;  ///< See races.hpp.

  std::uint64_t calls;
  unsigned depth;
  std::uint64_t outer_calls[kept_calls];
};

}  // namespace assay::detail::interleave
