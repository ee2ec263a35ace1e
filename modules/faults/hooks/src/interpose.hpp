// What every hook needs: the function that it stands in front of, and whether to refuse the call.
//
// A hook is a function of its own name here, given the C library's symbol by an asm label. So the
// C library's headers, which rename and wrap these functions under _FILE_OFFSET_BITS and
// _FORTIFY_SOURCE, never meet it.
//
// malloc is called before AddressSanitizer has mapped its shadow memory. So the hooks are compiled
// without sanitizers, and until a meter is armed they run no code that another file could supply.
#pragma once

#include <dlfcn.h>

#include "assay/faults/meter.hpp"

/// After this, `ASSAY_NEXT(name)` is the function that a program without hooks would call.
#define ASSAY_DECLARE_NEXT(Result, name, parameters)                                \
  [[gnu::weak]] Result sanitizer_##name parameters __asm__("__interceptor_" #name); \
  constinit static assay::detail::hooks::Next<Result parameters> next_##name {}
#define ASSAY_NEXT(name) next_##name.get(#name, &sanitizer_##name)

/// Starts the definition of the hook for the function `name`; its body follows.
#define ASSAY_HOOK(Result, name, parameters)                                   \
  [[gnu::visibility("default")]] Result hook_##name parameters __asm__(#name); \
  ASSAY_DECLARE_NEXT(Result, name, parameters);                                \
  Result hook_##name parameters

namespace assay::detail::hooks {

template <class Function>
struct Next {
  Function* known;

  /// Clang links a sanitizer into the executable, where dlsym does not look, hence `intercepted`.
  [[gnu::always_inline]] Function* get(const char* name, Function* intercepted) {
    Function* function = __atomic_load_n(&known, __ATOMIC_RELAXED);
    if (function == nullptr) [[unlikely]] {
      function = intercepted != nullptr ? intercepted
                                        : reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
      __atomic_store_n(&known, function, __ATOMIC_RELAXED);
    }
    return function;
  }
};

[[gnu::always_inline]] inline bool refuses_allocation(const char* call) {
  return __builtin_expect(static_cast<long>(allocation_meter.armed), 0) != 0 &&
         charge(allocation_meter, call, __builtin_return_address(0));
}

[[gnu::always_inline]] inline bool refuses_file_call(const char* call) {
  return file_meter.armed && charge(file_meter, call);
}

/// Whether calls on `descriptor` count: it is a regular file, and not a standard stream.
bool is_counted(int descriptor);

[[gnu::always_inline]] inline bool refuses_transfer(const char* call, int descriptor) {
  return file_meter.armed && is_counted(descriptor) && charge(file_meter, call);
}

[[gnu::always_inline]] inline bool is_listened_to() {
  return file_listener.load(std::memory_order_relaxed) != nullptr;
}

/// Tells the listener, if there is one, and leaves errno as it is.
void tell(const FileEvent& event);
/// Tells of `count` bytes that were written `at` an offset or, if that is negative, the position.
void tell_of_write(const char* call, int file, std::int64_t at, std::int64_t count,
                   bool is_synced = false);

/// Tells of a call unless its `result` is negative, and returns that.
template <class Result>
Result told(FileEvent::Kind kind, const char* call, int file, Result result) {
  if (result >= 0) tell({kind, call, file});
  return result;
}

}  // namespace assay::detail::hooks
