// Mutexes, read-write locks and spin locks, and the initialisations that run once.
#include "locks.hpp"

#include "real.hpp"

namespace assay::detail::interleave {
namespace {

bool holds(const Thread& self, const volatile void* lock) {
  for (const volatile void* const held : self.locks) {
    if (held == lock) return true;
  }
  return false;
}

/// `plain` is the whole call, and `try_it` its form that never waits.
template <class Plain, class Try>
int lock(const void* code, Action action, const volatile void* object, Limit limit,
         const Plain& plain, const Try& try_it) {
  if (limit.time != nullptr) scheduler.begin();
  const Inside self;
  if (!self) return plain();
  scheduler.step(*self, {action, self->site_of(code), object});
  if (action != Action::try_lock)
    return take(
        *self, [&] { return try_it(*self); }, limit);
  const int result = plain();
  if (result == 0) note_taken(*self, object);
  return result;
}

template <class Plain>
int try_lock(const void* code, const volatile void* object, const Plain& plain) {
  return lock(code, Action::try_lock, object, {}, plain, [](Thread& /*self*/) { return 0; });
}

template <class Plain>
int unlock(const void* code, const volatile void* object, const Plain& plain) {
  const Inside self;
  if (!self) return plain();
  scheduler.step(*self, {Action::unlock, self->site_of(code), object});
  const int result = plain();
  if (result == 0) note_released(*self, object);
  return result;
}

constexpr timespec long_ago = {};

/// Only a call that would wait tells a thread that it holds the lock itself.
int try_mutex(const Thread& self, pthread_mutex_t* mutex) {
  const int result = holds(self, mutex)
                         ? real().pthread_mutex_clocklock(mutex, CLOCK_REALTIME, &long_ago)
                         : real().pthread_mutex_trylock(mutex);
  return result == ETIMEDOUT ? EBUSY : result;
}

int lock_mutex(const void* code, pthread_mutex_t* mutex, Limit limit) {
  const auto plain = [&] {
    return limit.time == nullptr ? real().pthread_mutex_lock(mutex)
                                 : real().pthread_mutex_clocklock(mutex, limit.clock, limit.time);
  };
  return lock(code, Action::lock, mutex, limit, plain,
              [&](const Thread& self) { return try_mutex(self, mutex); });
}

int lock_rwlock(const void* code, pthread_rwlock_t* rwlock, bool writes, Limit limit) {
  const RealFunctions& c = real();
  const auto timed = writes ? c.pthread_rwlock_clockwrlock : c.pthread_rwlock_clockrdlock;
  const auto plain = [&] {
    if (limit.time != nullptr) return timed(rwlock, limit.clock, limit.time);
    return writes ? c.pthread_rwlock_wrlock(rwlock) : c.pthread_rwlock_rdlock(rwlock);
  };
  const auto try_it = [&](const Thread& self) {
    if (holds(self, rwlock) && rwlock->__data.__cur_writer != 0) return EDEADLK;
    return writes ? c.pthread_rwlock_trywrlock(rwlock) : c.pthread_rwlock_tryrdlock(rwlock);
  };
  return lock(code, writes ? Action::lock : Action::lock_shared, rwlock, limit, plain, try_it);
}

/// Those that a controlled thread is running.
List<const void*> initialisations;

void begin_initialisation(const void* code, const void* flag) {
  const Inside self;
  if (!self) return;
  scheduler.step(*self, {Action::initialise, self->site_of(code), flag});
  take(*self, [&] {
    for (const void* const running : initialisations) {
      if (running == flag) return EBUSY;
    }
    return 0;
  });
  initialisations.add(flag);
}

void end_initialisation(const void* flag) {
  const Inside self;
  if (!self) return;
  for (const void*& running : initialisations) {
    if (running != flag) continue;
    initialisations.remove(&running);
    return note_released(*self, flag);
  }
}

}  // namespace

void note_taken(Thread& self, const volatile void* lock) {
  self.locks.add(lock);
  scheduler.races.acquire(self, lock);
}

void note_released(Thread& self, const volatile void* lock) {
  for (const volatile void*& held : self.locks) {
    if (held != lock) continue;
    self.locks.remove(&held);
    break;
  }
  scheduler.races.release(self, lock);
  scheduler.wake(self, lock);
}

int take_mutex(Thread& self, pthread_mutex_t* mutex, Limit limit) {
  return take(
      self, [&] { return try_mutex(self, mutex); }, limit);
}

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming,
// readability-inconsistent-declaration-parameter-name)
ASSAY_HOOK int pthread_mutex_lock(pthread_mutex_t* mutex) noexcept {
  return lock_mutex(ASSAY_CALLER, mutex, {});
}
ASSAY_HOOK int pthread_mutex_timedlock(pthread_mutex_t* mutex, const timespec* time) noexcept {
  return lock_mutex(ASSAY_CALLER, mutex, {CLOCK_REALTIME, time});
}
ASSAY_HOOK int pthread_mutex_clocklock(pthread_mutex_t* mutex, clockid_t clock,
                                       const timespec* time) noexcept {
  return lock_mutex(ASSAY_CALLER, mutex, {clock, time});
}
ASSAY_HOOK int pthread_mutex_trylock(pthread_mutex_t* mutex) noexcept {
  return try_lock(ASSAY_CALLER, mutex, [&] { return real().pthread_mutex_trylock(mutex); });
}
ASSAY_HOOK int pthread_mutex_unlock(pthread_mutex_t* mutex) noexcept {
  return unlock(ASSAY_CALLER, mutex, [&] { return real().pthread_mutex_unlock(mutex); });
}

#define ASSAY_RWLOCK_HOOKS(kind, writes)                                                     \
  ASSAY_HOOK int pthread_rwlock_##kind##lock(pthread_rwlock_t* rwlock) noexcept {            \
    return lock_rwlock(ASSAY_CALLER, rwlock, writes, {});                                    \
  }                                                                                          \
  ASSAY_HOOK int pthread_rwlock_timed##kind##lock(pthread_rwlock_t* rwlock,                  \
                                                  const timespec* time) noexcept {           \
    return lock_rwlock(ASSAY_CALLER, rwlock, writes, {CLOCK_REALTIME, time});                \
  }                                                                                          \
  ASSAY_HOOK int pthread_rwlock_clock##kind##lock(pthread_rwlock_t* rwlock, clockid_t clock, \
                                                  const timespec* time) noexcept {           \
    return lock_rwlock(ASSAY_CALLER, rwlock, writes, {clock, time});                         \
  }                                                                                          \
  ASSAY_HOOK int pthread_rwlock_try##kind##lock(pthread_rwlock_t* rwlock) noexcept {         \
    return try_lock(ASSAY_CALLER, rwlock,                                                    \
                    [&] { return real().pthread_rwlock_try##kind##lock(rwlock); });          \
  }
ASSAY_RWLOCK_HOOKS(rd, false)
ASSAY_RWLOCK_HOOKS(wr, true)
ASSAY_HOOK int pthread_rwlock_unlock(pthread_rwlock_t* rwlock) noexcept {
  return unlock(ASSAY_CALLER, rwlock, [&] { return real().pthread_rwlock_unlock(rwlock); });
}

ASSAY_HOOK int pthread_spin_lock(pthread_spinlock_t* spin) noexcept {
  return lock(
      ASSAY_CALLER, Action::lock, spin, {}, [&] { return real().pthread_spin_lock(spin); },
      [&](const Thread& /*self*/) { return real().pthread_spin_trylock(spin); });
}
ASSAY_HOOK int pthread_spin_trylock(pthread_spinlock_t* spin) noexcept {
  return try_lock(ASSAY_CALLER, spin, [&] { return real().pthread_spin_trylock(spin); });
}
ASSAY_HOOK int pthread_spin_unlock(pthread_spinlock_t* spin) noexcept {
  return unlock(ASSAY_CALLER, spin, [&] { return real().pthread_spin_unlock(spin); });
}

ASSAY_HOOK int pthread_once(pthread_once_t* flag, void (*initialise)()) {
  // The unwinder asks at each frame, so one that is done is no step. This is the C library's mark.
  constexpr int done = 2;
  if ((__atomic_load_n(flag, __ATOMIC_ACQUIRE) & done) != 0) {
    if (const Inside self; self) scheduler.races.acquire(*self, flag);
    return 0;
  }
  begin_initialisation(ASSAY_CALLER, flag);
  const struct Ending {
    const void* flag;
    ~Ending() { end_initialisation(flag); }
  } ending{flag};
  return real().pthread_once(flag, initialise);
}

// The link has --wrap for the guards of local statics, since their library may be a static one.
extern "C" {
int __real___cxa_guard_acquire(void* guard);
void __real___cxa_guard_release(void* guard);
void __real___cxa_guard_abort(void* guard);

int __wrap___cxa_guard_acquire(void* guard) {
  begin_initialisation(ASSAY_CALLER, guard);
  const int is_first = __real___cxa_guard_acquire(guard);
  if (is_first == 0) end_initialisation(guard);
  return is_first;
}
void __wrap___cxa_guard_release(void* guard) {
  __real___cxa_guard_release(guard);
  end_initialisation(guard);
}
void __wrap___cxa_guard_abort(void* guard) {
  __real___cxa_guard_abort(guard);
  end_initialisation(guard);
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming,
// readability-inconsistent-declaration-parameter-name)

}  // namespace assay::detail::interleave
