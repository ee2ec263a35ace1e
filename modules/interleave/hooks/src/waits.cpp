// Condition variables, semaphores, barriers, and the futexes beneath futures, latches and atomics.
#include <linux/futex.h>
#include <sys/syscall.h>

#include <cstdarg>

#include "locks.hpp"
#include "real.hpp"

namespace assay::detail::interleave {
namespace {

template <class Plain>
int wait_on_condition(const void* code, pthread_cond_t* condition, pthread_mutex_t* mutex,
                      Limit limit, const Plain& plain) {
  if (limit.time != nullptr) scheduler.begin();
  {
    const Inside self;
    if (self) {
      const Site site = self->site_of(code);
      scheduler.step(*self, {Action::wait, site, condition});
      if (const int error = real().pthread_mutex_unlock(mutex); error != 0) return error;
      note_released(*self, mutex);
      const bool was_notified = scheduler.wait(*self, limit.moment());
      // A wait that is over at once still lets others have the mutex.
      scheduler.step(*self, {Action::lock, ~site, mutex});
      const int error = take_mutex(*self, mutex);
      return error != 0 || was_notified ? error : ETIMEDOUT;
    }
  }
  return plain();
}

/// Another process may wait too, so the caller also makes the real call.
int wake_waiters(const void* code, Action action, const volatile void* object, int most) {
  const Inside self;
  if (!self) return 0;
  scheduler.step(*self, {action, self->site_of(code), object});
  return scheduler.wake(*self, object, most);
}

int failing_with(int error) {
  if (error != 0) errno = error;
  return error != 0 ? -1 : 0;
}

int acquire_semaphore(const void* code, sem_t* semaphore, Limit limit, bool waits) {
  if (limit.time != nullptr) scheduler.begin();
  const Inside self;
  if (!self && !waits) return real().sem_trywait(semaphore);
  if (!self && limit.time == nullptr) return real().sem_wait(semaphore);
  if (!self) return real().sem_clockwait(semaphore, limit.clock, limit.time);
  scheduler.step(*self, {Action::acquire, self->site_of(code), semaphore});
  for (bool has_time = waits; real().sem_trywait(semaphore) != 0;) {
    if (errno != EAGAIN || !has_time)
      return failing_with(errno == EAGAIN && waits ? ETIMEDOUT : errno);
    has_time = scheduler.wait(*self, limit.moment());
  }
  scheduler.races.acquire(*self, semaphore);
  scheduler.time.note_change();
  return 0;
}

/// As the C library has it, which is where a barrier from before control has its count.
struct Barrier {
  unsigned arrivals;
  unsigned round;
  unsigned count;
};

int wait_on_futex(Thread& self, const std::uint32_t* word, std::uint32_t expected,
                  Moment deadline) {
  // A futex may wake for no reason. It does here if the thread has just seen another value, since
  // the semaphores of GCC 12's library would else sleep on a count that they could take.
  const bool is_outdated = self.last_atomic == word && self.last_seen != expected;
  if (__atomic_load_n(word, __ATOMIC_SEQ_CST) != expected || is_outdated) {
    self.last_atomic = nullptr;
    scheduler.races.acquire(self, word);
    return EAGAIN;
  }
  return scheduler.wait(self, deadline) ? 0 : ETIMEDOUT;
}

/// False if the kernel is to have the call.
bool serve_futex(const void* code, const long* arguments, long& result) {
  const auto* const word = reinterpret_cast<const std::uint32_t*>(arguments[0]);
  const int command = static_cast<int>(arguments[1]) & FUTEX_CMD_MASK;
  const auto value = static_cast<std::uint32_t>(arguments[2]);
  const auto* const time = reinterpret_cast<const timespec*>(arguments[3]);
  const bool waits = command == FUTEX_WAIT || command == FUTEX_WAIT_BITSET;
  if (waits && time != nullptr) scheduler.begin();
  if (command == FUTEX_WAKE || command == FUTEX_WAKE_BITSET) {
    // Waking too many is allowed, and spares a look at each waiter's bits.
    const bool wakes_all = command == FUTEX_WAKE_BITSET || value >= INT32_MAX;
    result = wake_waiters(code, Action::wake_word, word,
                          wakes_all ? INT32_MAX : static_cast<int>(value));
    return result > 0 && (arguments[1] & FUTEX_PRIVATE_FLAG) != 0;
  }
  const Inside self;
  if (!self) return false;
  if (!waits) give_up(Obstacle::futex);
  scheduler.step(*self, {Action::wait_word, self->site_of(code), word});
  const Limit limit{(arguments[1] & FUTEX_CLOCK_REALTIME) != 0 ? CLOCK_REALTIME : CLOCK_MONOTONIC,
                    time};
  const bool is_span = command == FUTEX_WAIT && time != nullptr;
  result = failing_with(wait_on_futex(
      *self, word, value, is_span ? scheduler.time.moment_after(*time) : limit.moment()));
  return true;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
ASSAY_HOOK int pthread_cond_wait(pthread_cond_t* condition, pthread_mutex_t* mutex) {
  return wait_on_condition(ASSAY_CALLER, condition, mutex, {},
                           [&] { return real().pthread_cond_wait(condition, mutex); });
}
ASSAY_HOOK int pthread_cond_timedwait(pthread_cond_t* condition, pthread_mutex_t* mutex,
                                      const timespec* time) {
  constexpr unsigned is_monotonic = 2;
  const clockid_t clock =
      (condition->__data.__wrefs & is_monotonic) != 0 ? CLOCK_MONOTONIC : CLOCK_REALTIME;
  return wait_on_condition(ASSAY_CALLER, condition, mutex, {clock, time},
                           [&] { return real().pthread_cond_timedwait(condition, mutex, time); });
}
ASSAY_HOOK int pthread_cond_clockwait(pthread_cond_t* condition, pthread_mutex_t* mutex,
                                      clockid_t clock, const timespec* time) {
  return wait_on_condition(ASSAY_CALLER, condition, mutex, {clock, time}, [&] {
    return real().pthread_cond_clockwait(condition, mutex, clock, time);
  });
}
ASSAY_HOOK int pthread_cond_signal(pthread_cond_t* condition) noexcept {
  wake_waiters(ASSAY_CALLER, Action::notify, condition, 1);
  return real().pthread_cond_signal(condition);
}
ASSAY_HOOK int pthread_cond_broadcast(pthread_cond_t* condition) noexcept {
  wake_waiters(ASSAY_CALLER, Action::notify, condition, INT32_MAX);
  return real().pthread_cond_broadcast(condition);
}

ASSAY_HOOK int sem_wait(sem_t* semaphore) {
  return acquire_semaphore(ASSAY_CALLER, semaphore, {}, true);
}
ASSAY_HOOK int sem_trywait(sem_t* semaphore) noexcept {
  return acquire_semaphore(ASSAY_CALLER, semaphore, {}, false);
}
ASSAY_HOOK int sem_timedwait(sem_t* semaphore, const timespec* time) {
  return acquire_semaphore(ASSAY_CALLER, semaphore, {CLOCK_REALTIME, time}, true);
}
ASSAY_HOOK int sem_clockwait(sem_t* semaphore, clockid_t clock, const timespec* time) {
  return acquire_semaphore(ASSAY_CALLER, semaphore, {clock, time}, true);
}
ASSAY_HOOK int sem_post(sem_t* semaphore) noexcept {
  wake_waiters(ASSAY_CALLER, Action::release, semaphore, INT32_MAX);
  if (const Inside self; self) {
    scheduler.races.release(*self, semaphore);
    scheduler.time.note_change();
  }
  return real().sem_post(semaphore);
}

ASSAY_HOOK int pthread_barrier_wait(pthread_barrier_t* barrier) noexcept {
  const Inside self;
  if (!self) return real().pthread_barrier_wait(barrier);
  scheduler.step(*self, {Action::arrive, self->site_of(ASSAY_CALLER), barrier});
  scheduler.races.release(*self, barrier);
  scheduler.time.note_change();
  // The barrier itself stays as it is, or destroying it would wait for the threads to leave.
  const bool is_last =
      scheduler.count_waiters(barrier) + 1 >= reinterpret_cast<const Barrier*>(barrier)->count;
  is_last ? void(scheduler.wake(*self, barrier)) : void(scheduler.wait(*self));
  scheduler.races.acquire(*self, barrier);
  return is_last ? PTHREAD_BARRIER_SERIAL_THREAD : 0;
}

ASSAY_HOOK long syscall(long number, ...) noexcept {
  long arguments[6];
  std::va_list list;
  va_start(list, number);
  for (long& argument : arguments) argument = va_arg(list, long);
  va_end(list);
  long result = 0;
  if (number == SYS_futex && serve_futex(ASSAY_CALLER, arguments, result)) return result;
  return real().syscall(number, arguments[0], arguments[1], arguments[2], arguments[3],
                        arguments[4], arguments[5]);
}
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)

}  // namespace assay::detail::interleave
