// The definitions of `new` and `delete`. Sanitizers and other allocators have a `new` that never
// calls malloc, so it is replaced; and with it `delete`, since they refuse to delete what malloc
// gave. As the standard asks, all forms end in two of each, so a program may replace just those.
//
// Two sources include this, each after defining ASSAY_OPERATOR as the attribute of its definitions.
#pragma once

#include <cstdlib>
#include <new>

#include "interpose.hpp"

// NOLINTBEGIN(misc-definitions-in-headers)
namespace assay::detail::hooks {

ASSAY_DECLARE_NEXT(void*, malloc, (std::size_t size));
ASSAY_DECLARE_NEXT(void*, memalign, (std::size_t alignment, std::size_t size));

/// The loop that the standard asks of `new`. An `alignment` of 0 is malloc's own.
[[gnu::always_inline]] static inline void* allocate(std::size_t size, std::size_t alignment) {
  if (size == 0) size = 1;
  for (;;) {
    if (!refuses_allocation("operator new")) {
      void* memory =
          alignment == 0 ? ASSAY_NEXT(malloc)(size) : ASSAY_NEXT(memalign)(alignment, size);
      if (memory != nullptr) [[likely]] {
        return memory;
      }
    }
    const std::new_handler handler = std::get_new_handler();
    if (handler == nullptr) throw std::bad_alloc();
    handler();
  }
}

}  // namespace assay::detail::hooks

using std::align_val_t;
using std::nothrow_t;
using std::size_t;

ASSAY_OPERATOR void* operator new(size_t size) { return assay::detail::hooks::allocate(size, 0); }
ASSAY_OPERATOR void* operator new(size_t size, align_val_t alignment) {
  return assay::detail::hooks::allocate(size, static_cast<size_t>(alignment));
}
ASSAY_OPERATOR void operator delete(void* memory) noexcept { std::free(memory); }
ASSAY_OPERATOR void operator delete(void* memory, align_val_t) noexcept { std::free(memory); }

ASSAY_OPERATOR void* operator new[](size_t size) { return operator new(size); }
ASSAY_OPERATOR void* operator new[](size_t size, align_val_t alignment) {
  return operator new(size, alignment);
}
ASSAY_OPERATOR void operator delete[](void* memory) noexcept { operator delete(memory); }
ASSAY_OPERATOR void operator delete[](void* memory, align_val_t alignment) noexcept {
  operator delete(memory, alignment);
}

// clang-format off
#define ASSAY_FURTHER_OPERATORS(make, drop) \
  ASSAY_OPERATOR void* make(size_t size, const nothrow_t&) noexcept try { return make(size); } catch (...) { return nullptr; } \
  ASSAY_OPERATOR void* make(size_t size, align_val_t to, const nothrow_t&) noexcept try { return make(size, to); } catch (...) { return nullptr; } \
  ASSAY_OPERATOR void drop(void* memory, size_t) noexcept { drop(memory); } \
  ASSAY_OPERATOR void drop(void* memory, const nothrow_t&) noexcept { drop(memory); } \
  ASSAY_OPERATOR void drop(void* memory, size_t, align_val_t to) noexcept { drop(memory, to); } \
  ASSAY_OPERATOR void drop(void* memory, align_val_t to, const nothrow_t&) noexcept { drop(memory, to); }
// clang-format on

ASSAY_FURTHER_OPERATORS(operator new, operator delete)
ASSAY_FURTHER_OPERATORS(operator new[], operator delete[])
// NOLINTEND(misc-definitions-in-headers)
