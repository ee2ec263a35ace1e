// What the definitions of `new` share. Sanitizers and other allocators have a `new` that never
// calls malloc, so it is replaced.
#pragma once

#include <cstdlib>
#include <new>

#include "interpose.hpp"

namespace assay::detail::hooks {

/// AddressSanitizer's aligned `new` and `new[]` that do not throw. They take 0 for no alignment, so
/// they can stand for every form, and it still knows which `delete` must follow.
using CheckedNew = void*(std::size_t size, std::size_t alignment, const std::nothrow_t&);
#if __SIZEOF_SIZE_T__ == 8
#define ASSAY_SIZE_AND_ALIGNMENT "mSt11align_val_t"
#else
#define ASSAY_SIZE_AND_ALIGNMENT "jSt11align_val_t"
#endif
#define ASSAY_CHECKED_NEW "_Znw" ASSAY_SIZE_AND_ALIGNMENT "RKSt9nothrow_t"
#define ASSAY_CHECKED_ARRAY_NEW "_Zna" ASSAY_SIZE_AND_ALIGNMENT "RKSt9nothrow_t"

/// The loop that the standard asks of `new`.
[[gnu::always_inline]] static inline void* allocate(CheckedNew* take, std::size_t size,
                                                    std::size_t alignment) {
  for (;;) {
    if (!refuses_allocation("operator new")) {
      if (void* memory = take(size, alignment, std::nothrow)) [[likely]] {
        return memory;
      }
    }
    const std::new_handler handler = std::get_new_handler();
    if (handler == nullptr) throw std::bad_alloc();
    handler();
  }
}

}  // namespace assay::detail::hooks
