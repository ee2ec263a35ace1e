// GoogleTest catches what a plain test throws, and no frame of Assay's lies between the two. So
// this stands in front of the C++ library's `throw`, and keeps the last few stacks of each thread.
// It is weak: a static C++ library, a sanitizer or the program may replace it, and there is then no
// stack to show.
#include <cxxabi.h>
#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <exception>

#include "../stack_calls.hpp"
#include "assay/base/own_work.hpp"
#include "assay/system/throw_site.hpp"

namespace assay::detail::os {
namespace {

struct Throw {
  const void* object = nullptr;
  std::size_t order = 0;  ///< The higher, the later; 0 for none.
  CodeAddresses stack;
};

/// More than one, since destructors may throw and catch others while one is on its way.
constexpr std::size_t throws_kept = 4;
constinit thread_local std::array<Throw, throws_kept> recent_throws;

}  // namespace

#ifdef __GLIBC__
/// Taking a stack costs several throws, and a test may throw millions of times.
constexpr std::size_t most_throws_noted = 10'000;
constinit static thread_local std::size_t throw_count = 0;

using ThrowFunction = void(void* object, void* type, void (*destroy)(void*));

[[gnu::weak]] ThrowFunction sanitizers_throw __asm__("__interceptor___cxa_throw");
[[gnu::weak, gnu::visibility("default")]] ThrowFunction noting_throw __asm__("__cxa_throw");

/// A static C++ library has this beside its `throw`, so that is sure to be linked, and to win.
[[gnu::used]] static auto* const rethrow = &abi::__cxa_rethrow;

static ThrowFunction* real_throw() {
  // A sanitizer in the executable is where dlsym does not look.
  if (&sanitizers_throw != nullptr) return &sanitizers_throw;
  void* const next = dlsym(RTLD_NEXT, "__cxa_throw");
  // In a shared library, this may itself come after the C++ library.
  return reinterpret_cast<ThrowFunction*>(next != nullptr ? next
                                                          : dlsym(RTLD_DEFAULT, "__cxa_throw"));
}

void noting_throw(void* object, void* type, void (*destroy)(void*)) {
  static ThrowFunction* next = nullptr;
  ThrowFunction* found = __atomic_load_n(&next, __ATOMIC_RELAXED);
  {
    const OwnWork exempt;
    if (found == nullptr) __atomic_store_n(&next, found = real_throw(), __ATOMIC_RELAXED);
    // An earlier object at the same address is gone.
    for (Throw& earlier : recent_throws) {
      if (earlier.object == object) earlier = {};
    }
    if (throw_count < most_throws_noted && !is_noting_throw_site()) {
      Throw& kept = *std::ranges::min_element(recent_throws, {}, &Throw::order);
      kept.object = object;
      kept.order = ++throw_count;
      kept.stack.count = 0;
      find_callers(kept.stack);
    }
  }
  found(object, type, destroy);
  std::abort();
}
#endif

std::string trace_of_current_exception() {
  // Both C++ libraries keep just the thrown object's address in it.
  const std::exception_ptr current = std::current_exception();
  const void* object = nullptr;
  std::memcpy(&object, static_cast<const void*>(&current), sizeof object);
  for (const Throw& one : recent_throws) {
    if (object == nullptr || one.object != object) continue;
    ThrowSite site;
    return std::string(write_stack_trace(one.stack, site.text));
  }
  return {};
}

}  // namespace assay::detail::os
