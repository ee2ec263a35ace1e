// The C library's own functions, which the hooks of the same names hide.
#pragma once

#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

#include <ctime>

/// A program that has its own function of that name keeps it.
#define ASSAY_HOOK extern "C" [[gnu::weak]]

// clang-format off
#define ASSAY_REAL_FUNCTIONS(X) \
  X(clock_gettime) X(clock_nanosleep) X(gettimeofday) X(nanosleep) X(sched_yield) X(sleep) \
  X(syscall) X(usleep) X(pthread_barrier_wait) X(pthread_cancel) X(pthread_clockjoin_np) \
  X(pthread_cond_broadcast) X(pthread_cond_clockwait) X(pthread_cond_signal) \
  X(pthread_cond_timedwait) X(pthread_cond_wait) X(pthread_create) X(pthread_join) \
  X(pthread_mutex_clocklock) X(pthread_mutex_lock) X(pthread_mutex_trylock) \
  X(pthread_mutex_unlock) X(pthread_once) X(pthread_rwlock_clockrdlock) \
  X(pthread_rwlock_clockwrlock) X(pthread_rwlock_rdlock) X(pthread_rwlock_tryrdlock) \
  X(pthread_rwlock_trywrlock) X(pthread_rwlock_unlock) X(pthread_rwlock_wrlock) \
  X(pthread_spin_trylock) X(pthread_spin_lock) X(pthread_spin_unlock) X(pthread_tryjoin_np) \
  X(sem_clockwait) X(sem_post) X(sem_trywait) X(sem_wait) X(epoll_pwait) X(epoll_wait) X(poll) \
  X(ppoll) X(pselect) X(select) X(setsockopt)
// clang-format on

namespace assay::detail::interleave {

// The attributes of these functions say nothing about a pointer to one.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wignored-attributes"
struct RealFunctions {
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define ASSAY_MEMBER(name) decltype(&::name) name;
  ASSAY_REAL_FUNCTIONS(ASSAY_MEMBER)
#undef ASSAY_MEMBER
};
#pragma GCC diagnostic pop

const RealFunctions& real();

}  // namespace assay::detail::interleave
