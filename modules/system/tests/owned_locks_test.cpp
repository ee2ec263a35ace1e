#include <gtest/gtest.h>

#if defined(__x86_64__) && defined(__GLIBC__)
#include <pthread.h>
#include <unistd.h>

#include <array>
#include <mutex>
#include <shared_mutex>

#include "linux/owned_locks.hpp"

namespace assay::detail::os {
namespace {

bool holds_one() { return holds_owned_lock(static_cast<char*>(sbrk(0)), {}); }

void expect_seen_while_held(int type, int protocol, int robustness) {
  static pthread_mutex_t mutex;
  pthread_mutexattr_t how;
  pthread_mutexattr_init(&how);
  pthread_mutexattr_settype(&how, type);
  pthread_mutexattr_setprotocol(&how, protocol);
  pthread_mutexattr_setrobust(&how, robustness);
  if (pthread_mutex_init(&mutex, &how) != 0) return;  // The kernel lacks this kind.
  ASSERT_EQ(pthread_mutex_lock(&mutex), 0);
  EXPECT_TRUE(holds_one()) << type << ' ' << protocol << ' ' << robustness;
  pthread_mutex_unlock(&mutex);
  EXPECT_FALSE(holds_one());
}

TEST(OwnedLocks, EachKindOfMutexIsSeenWhileItIsHeld) {
  for (const int type : {PTHREAD_MUTEX_RECURSIVE, PTHREAD_MUTEX_ERRORCHECK}) {
    for (const int protocol : {PTHREAD_PRIO_NONE, PTHREAD_PRIO_INHERIT}) {
      for (const int robustness : {PTHREAD_MUTEX_STALLED, PTHREAD_MUTEX_ROBUST})
        expect_seen_while_held(type, protocol, robustness);
    }
  }
}

TEST(OwnedLocks, AWriteLockIsSeenWhileItIsHeld) {
  static std::shared_mutex mutex;
  std::unique_lock lock(mutex);
  EXPECT_TRUE(holds_one());
  lock.unlock();
  EXPECT_FALSE(holds_one());
}

// A library's last page of data also holds its section headers, which look like these.
TEST(OwnedLocks, ATableThatHoldsTheThreadsIdIsNoLock) {
  alignas(8) static std::array<volatile int, 24> table;
  const int id = gettid();
  std::size_t at = 0;
  for (const int word : {8, 0, id, 1, 3, 0, 4096, 0, 4096, 0, 3, 0, 15816, 0, 11720, 0, id, 0, 7})
    table[at++] = word;
  EXPECT_FALSE(holds_one());
}

}  // namespace
}  // namespace assay::detail::os
#endif
