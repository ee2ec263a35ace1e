// Starting, joining and ending threads.
#include <climits>

#include "locks.hpp"
#include "real.hpp"

namespace assay::detail::interleave {
namespace {

struct Launch {
  Thread* thread;
  void* (*body)(void*);
  void* argument;
  int destructor_rounds;
};

pthread_key_t end_key;

/// Destructors of the thread's own variables are the program's code too. This one sets its key
/// again until the C library's last round of them.
void on_thread_end(void* data) {
  auto& launch = *static_cast<Launch*>(data);
  if (own_thread == nullptr) return;
  if (++launch.destructor_rounds < PTHREAD_DESTRUCTOR_ITERATIONS) {
    pthread_setspecific(end_key, data);
    return;
  }
  launch.thread->is_inside = true;
  scheduler.end(*launch.thread);
}

void* run_thread(void* data) {
  const auto& launch = *static_cast<Launch*>(data);
  Thread& self = *(own_thread = launch.thread);
  self.system_id = gettid();
  self.stack_top = static_cast<const char*>(ASSAY_DETAIL_FRAME);
  Scheduler::wait_for_turn(self);
  pthread_setspecific(end_key, data);
  self.is_inside = false;
  return launch.body(launch.argument);
}

/// The main thread may end by `pthread_exit` too.
void watch_for_ends(Thread& first) {
  pthread_key_create(&end_key, on_thread_end);
  Launch* const launch = allocate<Launch>();
  launch->thread = &first;
  pthread_setspecific(end_key, launch);
}

int join(const void* code, pthread_t handle, void** result, Limit limit, bool waits) {
  if (const Inside self; self) {
    const Thread* const other = scheduler.thread_of(handle);
    if (other == nullptr) give_up(Obstacle::foreign_thread);
    if (other == &*self) return EDEADLK;
    scheduler.step(*self, {Action::join, self->site_of(code), other}, other->id);
    while (other->state != Thread::State::ended) {
      if (!waits) return EBUSY;
      if (!scheduler.wait(*self, limit.moment())) return ETIMEDOUT;
    }
    scheduler.races.acquire(*self, other);
    return real().pthread_join(handle, result);
  }
  if (!waits) return real().pthread_tryjoin_np(handle, result);
  return limit.time == nullptr
             ? real().pthread_join(handle, result)
             : real().pthread_clockjoin_np(handle, result, limit.clock, limit.time);
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
ASSAY_HOOK int pthread_create(pthread_t* handle, const pthread_attr_t* attributes,
                              void* (*body)(void*), void* argument) noexcept {
  scheduler.begin();
  const Inside self;
  if (!self) return real().pthread_create(handle, attributes, body, argument);
  Thread& thread = scheduler.add_thread(&*self);
  if (thread.id == 1) watch_for_ends(*self);
  Launch* const launch = allocate<Launch>();
  *launch = {&thread, body, argument, 0};
  if (const int error = real().pthread_create(handle, attributes, run_thread, launch); error != 0) {
    scheduler.forget(thread);
    return error;
  }
  thread.handle = *handle;
  scheduler.step_after(*self, {Action::start, self->site_of(ASSAY_CALLER), &thread}, thread.id);
  return 0;
}

ASSAY_HOOK int pthread_join(pthread_t handle, void** result) {
  return join(ASSAY_CALLER, handle, result, {}, true);
}
ASSAY_HOOK int pthread_tryjoin_np(pthread_t handle, void** result) noexcept {
  return join(ASSAY_CALLER, handle, result, {}, false);
}
ASSAY_HOOK int pthread_timedjoin_np(pthread_t handle, void** result, const timespec* time) {
  return join(ASSAY_CALLER, handle, result, {CLOCK_REALTIME, time}, true);
}
ASSAY_HOOK int pthread_clockjoin_np(pthread_t handle, void** result, clockid_t clock,
                                    const timespec* time) {
  return join(ASSAY_CALLER, handle, result, {clock, time}, true);
}

ASSAY_HOOK int pthread_cancel(pthread_t handle) {
  if (const Inside self; self) give_up(Obstacle::cancellation);
  return real().pthread_cancel(handle);
}
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)

}  // namespace assay::detail::interleave
