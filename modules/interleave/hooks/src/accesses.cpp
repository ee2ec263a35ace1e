// The calls that -fsanitize=thread puts at each function, access to memory and atomic operation.
#include <cstring>

#include "scheduler.hpp"

namespace assay::detail::interleave {
namespace {

[[gnu::always_inline]] inline void on_access(const void* code, const void* address,
                                             std::size_t size, bool writes) {
  if (const Inside self; self) scheduler.access(*self, code, address, size, writes);
}

/// `operate` gives the value that it found.
template <class T, class Operate>
T on_atomic(const void* code, const volatile T* object, Action action, const Operate& operate) {
  const Inside self;
  if (!self) return operate();
  scheduler.step(*self, {action, self->site_of(code), object});
  const T before = *object;
  const T found = operate();
  self->last_atomic = object;
  self->last_seen = static_cast<std::uint32_t>(before);
  if (action != Action::store) scheduler.races.acquire(*self, object);
  if (action == Action::store || *object != before) scheduler.races.release(*self, object);
  if (*object != before) scheduler.time.note_change();
  return found;
}

/// The compiler would call a library for 16 bytes, which the program need not link.
template <class T, class Change>
T change_atomically(volatile T* object, const Change& change) {
  if constexpr (sizeof(T) > sizeof(std::uint64_t)) {
    static bool is_taken = false;
    while (__atomic_test_and_set(&is_taken, __ATOMIC_SEQ_CST)) {
    }
    const T found = *object;
    if (const T changed = change(found); changed != found) *object = changed;
    __atomic_clear(&is_taken, __ATOMIC_SEQ_CST);
    return found;
  } else {
    T found = __atomic_load_n(object, __ATOMIC_SEQ_CST);
    // A constant may be loaded too, so nothing is written that has not changed.
    while (change(found) != found &&
           !__atomic_compare_exchange_n(object, &found, change(found), false, __ATOMIC_SEQ_CST,
                                        __ATOMIC_SEQ_CST)) {
    }
    return found;
  }
}

template <class T, class Change>
T atomically(const void* code, volatile T* object, Action action, const Change& change) {
  return on_atomic(code, object, action, [&] {
    return change_atomically(object, [&](T found) { return static_cast<T>(change(found)); });
  });
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming,
// bugprone-macro-parentheses)
extern "C" {

/// `assay interleave` has the linker keep this, and so all the hooks.
extern const bool assay_interleave_hooks = true;

void __tsan_init() {}

void __tsan_func_entry(const void* caller) {
  Thread* const self = own_thread;
  if (self == nullptr) return;
  self->outer_calls[self->depth++ % Thread::kept_calls] = self->calls;
  self->calls = self->calls_with(caller);
}

void __tsan_func_exit() {
  Thread* const self = own_thread;
  if (self != nullptr && self->depth > 0)
    self->calls = self->outer_calls[--self->depth % Thread::kept_calls];
}

#define ASSAY_ACCESS(name, size, writes) \
  void __tsan_##name(const void* address) { on_access(ASSAY_CALLER, address, size, writes); }
#define ASSAY_ACCESSES(size)                      \
  ASSAY_ACCESS(read##size, size, false)           \
  ASSAY_ACCESS(write##size, size, true)           \
  ASSAY_ACCESS(unaligned_read##size, size, false) \
  ASSAY_ACCESS(unaligned_write##size, size, true)
ASSAY_ACCESSES(1)
ASSAY_ACCESSES(2)
ASSAY_ACCESSES(4)
ASSAY_ACCESSES(8)
ASSAY_ACCESSES(16)
ASSAY_ACCESS(vptr_read, sizeof(void*), false)

void __tsan_vptr_update(void* const* address, const void* value) {
  on_access(ASSAY_CALLER, address, sizeof value, *address != value);
}
void __tsan_read_range(const void* address, std::size_t size) {
  on_access(ASSAY_CALLER, address, size, false);
}
void __tsan_write_range(const void* address, std::size_t size) {
  on_access(ASSAY_CALLER, address, size, true);
}
void* __tsan_memmove(void* to, const void* from, std::size_t size) {
  on_access(ASSAY_CALLER, from, size, false);
  on_access(static_cast<const char*>(ASSAY_CALLER) + 1, to, size, true);
  return std::memmove(to, from, size);
}
[[gnu::alias("__tsan_memmove")]] void* __tsan_memcpy(void* to, const void* from, std::size_t size);
void* __tsan_memset(void* to, int value, std::size_t size) {
  on_access(ASSAY_CALLER, to, size, true);
  return std::memset(to, value, size);
}

#if __SIZEOF_SIZE_T__ == 8
// The link has --wrap for `operator new`.
void* __real__Znwm(std::size_t size);
void* __wrap__Znwm(std::size_t size) {
  void* const memory = __real__Znwm(size);
  if (const Inside self; self) scheduler.races.forget(memory, size);
  return memory;
}
#endif

#define ASSAY_UPDATE(bits, T, name, result)                                    \
  T __tsan_atomic##bits##_##name(volatile T* object, T value, int /*order*/) { \
    return atomically(ASSAY_CALLER, object, Action::update,                    \
                      [&]([[maybe_unused]] T found) { return result; });       \
  }
#define ASSAY_COMPARE(bits, T, strength)                                                          \
  int __tsan_atomic##bits##_compare_exchange_##strength(volatile T* object, T* expected, T value, \
                                                        int /*order*/, int /*on_failure*/) {      \
    const T wanted = *expected;                                                                   \
    const T seen = atomically(ASSAY_CALLER, object, Action::update,                               \
                              [&](T found) { return found == wanted ? value : found; });          \
    if (seen != wanted) *expected = seen;                                                         \
    return seen == wanted ? 1 : 0;                                                                \
  }
#define ASSAY_ATOMICS(bits, T)                                                            \
  T __tsan_atomic##bits##_load(volatile T* object, int /*order*/) {                       \
    return atomically(ASSAY_CALLER, object, Action::load, [](T found) { return found; }); \
  }                                                                                       \
  void __tsan_atomic##bits##_store(volatile T* object, T value, int /*order*/) {          \
    atomically(ASSAY_CALLER, object, Action::store, [&](T /*found*/) { return value; });  \
  }                                                                                       \
  T __tsan_atomic##bits##_compare_exchange_val(volatile T* object, T wanted, T value,     \
                                               int /*order*/, int /*on_failure*/) {       \
    return atomically(ASSAY_CALLER, object, Action::update,                               \
                      [&](T found) { return found == wanted ? value : found; });          \
  }                                                                                       \
  ASSAY_COMPARE(bits, T, strong)                                                          \
  ASSAY_COMPARE(bits, T, weak)                                                            \
  ASSAY_UPDATE(bits, T, exchange, value)                                                  \
  ASSAY_UPDATE(bits, T, fetch_add, found + value)                                         \
  ASSAY_UPDATE(bits, T, fetch_sub, found - value)                                         \
  ASSAY_UPDATE(bits, T, fetch_and, found& value)                                          \
  ASSAY_UPDATE(bits, T, fetch_or, found | value)                                          \
  ASSAY_UPDATE(bits, T, fetch_xor, found ^ value)                                         \
  ASSAY_UPDATE(bits, T, fetch_nand, ~(found & value))
ASSAY_ATOMICS(8, std::uint8_t)
ASSAY_ATOMICS(16, std::uint16_t)
ASSAY_ATOMICS(32, std::uint32_t)
ASSAY_ATOMICS(64, std::uint64_t)
#ifdef __SIZEOF_INT128__
ASSAY_ATOMICS(128, __uint128_t)
#endif

void __tsan_atomic_thread_fence(int /*order*/) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
void __tsan_atomic_signal_fence(int /*order*/) {}

// Code that sees the flag describes its own locks to ThreadSanitizer. The steps inside them say
// more.
#define ASSAY_IGNORED(name) \
  [[gnu::weak]] int name() { return 0; }
ASSAY_IGNORED(__tsan_acquire)
ASSAY_IGNORED(__tsan_release)
ASSAY_IGNORED(__tsan_ignore_thread_begin)
ASSAY_IGNORED(__tsan_ignore_thread_end)
ASSAY_IGNORED(__tsan_mutex_create)
ASSAY_IGNORED(__tsan_mutex_destroy)
ASSAY_IGNORED(__tsan_mutex_pre_lock)
ASSAY_IGNORED(__tsan_mutex_post_lock)
ASSAY_IGNORED(__tsan_mutex_pre_unlock)
ASSAY_IGNORED(__tsan_mutex_post_unlock)
ASSAY_IGNORED(__tsan_mutex_pre_signal)
ASSAY_IGNORED(__tsan_mutex_post_signal)
ASSAY_IGNORED(__tsan_mutex_pre_divert)
ASSAY_IGNORED(__tsan_mutex_post_divert)
ASSAY_IGNORED(AnnotateHappensBefore)
ASSAY_IGNORED(AnnotateHappensAfter)
ASSAY_IGNORED(AnnotateBenignRaceSized)
ASSAY_IGNORED(AnnotateIgnoreReadsBegin)
ASSAY_IGNORED(AnnotateIgnoreReadsEnd)
ASSAY_IGNORED(AnnotateIgnoreWritesBegin)
ASSAY_IGNORED(AnnotateIgnoreWritesEnd)
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming,
// bugprone-macro-parentheses)

}  // namespace assay::detail::interleave
