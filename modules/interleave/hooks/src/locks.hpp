// A lock keeps its own state, so that each kind behaves as ever, and one may be held before control
// begins. A controlled thread only ever tries it, and waits in the scheduler if that fails.
#pragma once

#include <cerrno>

#include "scheduler.hpp"

namespace assay::detail::interleave {

/// The time at which a call gives up, as the program named it.
struct Limit {
  clockid_t clock = CLOCK_REALTIME;
  const timespec* time = nullptr;

  Moment moment() const { return time != nullptr ? scheduler.time.moment_of(clock, *time) : never; }
};

void note_taken(Thread& self, const volatile void* lock);
void note_released(Thread& self, const volatile void* lock);

/// `try_it` gives 0, EBUSY or another error. `self.next` names the lock.
template <class Try>
int take(Thread& self, const Try& try_it, Limit limit = {}) {
  int result = 0;
  while ((result = try_it()) == EBUSY) {
    if (!scheduler.wait(self, limit.moment()) && (result = try_it()) == EBUSY) return ETIMEDOUT;
    if (result != EBUSY) break;
  }
  if (result == 0 || result == EOWNERDEAD) note_taken(self, self.next.object);
  return result;
}

int take_mutex(Thread& self, pthread_mutex_t* mutex, Limit limit = {});

}  // namespace assay::detail::interleave
