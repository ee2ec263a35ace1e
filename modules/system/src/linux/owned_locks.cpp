#include "owned_locks.hpp"

#include <pthread.h>
#include <unistd.h>

#include <cstddef>

#include "pages.hpp"

#if defined(__x86_64__) && defined(__GLIBC__)

namespace assay::detail::os {
namespace {

[[gnu::no_sanitize_address]] bool has_lock_of(int thread, std::span<char> memory) {
  const auto* const end = reinterpret_cast<const int*>(memory.data() + memory.size());
  for (const auto* word = reinterpret_cast<const int*>(memory.data()); word < end; ++word) {
    if (*word != thread) continue;
    const auto* const at = reinterpret_cast<const char*>(word);
    const auto* mutex =
        reinterpret_cast<const __pthread_mutex_s*>(at - offsetof(__pthread_mutex_s, __owner));
    const auto* shared = reinterpret_cast<const __pthread_rwlock_arch_t*>(
        at - offsetof(__pthread_rwlock_arch_t, __cur_writer));
    constexpr unsigned held_by_writer = 3;
    if (is_in_memory(shared) && shared->__readers == held_by_writer) return true;
    if (is_in_memory(mutex) && is_in_memory(&mutex->__kind) && mutex->__lock != 0 &&
        mutex->__nusers == 1 && mutex->__kind > 0 && mutex->__kind < 1024) {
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
