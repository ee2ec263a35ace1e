#include "owned_locks.hpp"

#include <pthread.h>
#include <unistd.h>

#include <cstddef>
#include <cstdint>

#include "pages.hpp"

#if defined(__x86_64__) && defined(__GLIBC__)

namespace assay::detail::os {
namespace {

/// The T whose member at `offset` is `word`. Null if none can lie there.
template <class T>
const T* object_around(const int* word, std::size_t offset) {
  const auto* const start = reinterpret_cast<const char*>(word) - offset;
  const bool fits = reinterpret_cast<std::uintptr_t>(start) % alignof(T) == 0 &&
                    is_in_memory(start) && is_in_memory(start + sizeof(T) - 1);
  return fits ? reinterpret_cast<const T*>(start) : nullptr;
}

// A thread's id is a small number, which any table may hold too. So each member must fit.

[[gnu::no_sanitize_address]] bool is_held(const __pthread_mutex_s* mutex) {
  if (mutex == nullptr) return false;
  constexpr int robust = 16;
  constexpr int inherits_priority = 32;
  constexpr int known_kinds = 0x3f3;
  constexpr int below_ceiling = (1 << 19) - 1;
  const int kind = mutex->__kind;
  const bool is_locked = (kind & (robust | inherits_priority)) != 0
                             ? mutex->__lock == mutex->__owner
                             : (mutex->__lock & below_ceiling) == 1;
  return is_locked && kind != 0 && (kind & ~known_kinds) == 0 && mutex->__nusers == 1 &&
         (mutex->__list.__next != nullptr) == ((kind & robust) != 0) &&
         (mutex->__count != 0 || (kind & 3) != PTHREAD_MUTEX_RECURSIVE);
}

[[gnu::no_sanitize_address]] bool is_held(const __pthread_rwlock_arch_t* lock) {
  constexpr unsigned held_by_writer = 3;
  return lock != nullptr && lock->__readers == held_by_writer && lock->__writers == 0 &&
         lock->__wrphase_futex == 1 && lock->__writers_futex == 1;
}

[[gnu::no_sanitize_address]] bool has_lock_of(int thread, std::span<char> memory) {
  using Mutex = __pthread_mutex_s;
  using Shared = __pthread_rwlock_arch_t;
  const auto* const end = reinterpret_cast<const int*>(memory.data() + memory.size());
  for (const auto* word = reinterpret_cast<const int*>(memory.data()); word < end; ++word) {
    if (*word != thread) continue;
    if (is_held(object_around<Mutex>(word, offsetof(Mutex, __owner))) ||
        is_held(object_around<Shared>(word, offsetof(Shared, __cur_writer)))) {
      return true;
    }
  }
  return false;
}

}  // namespace

bool holds_owned_lock(char* heap, std::span<const std::span<char>> mappings) {
  bool holds = false;
  const int thread = gettid();
  const auto look = [&](std::span<char> page) { holds = holds || has_lock_of(thread, page); };
  for_each_static_memory(look);
  for_each_used_page({heap, static_cast<char*>(sbrk(0))}, look);
  for (const std::span<char> mapping : mappings) {
    if (!mapping.empty()) for_each_used_page(mapping, look);
  }
  return holds;
}

}  // namespace assay::detail::os

#endif
