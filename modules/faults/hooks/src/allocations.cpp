// The malloc family, and `new` on top of it. Freeing is never refused, so `free` has no hook.
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <new>

#include "interpose.hpp"

#define ASSAY_ALLOCATION_HOOK(name, parameters, arguments)                   \
  ASSAY_HOOK(void*, name, parameters) {                                      \
    return refuses_allocation(#name) ? nullptr : ASSAY_NEXT(name) arguments; \
  }

namespace assay::detail::hooks {

using std::size_t;

ASSAY_ALLOCATION_HOOK(malloc, (size_t size), (size))
ASSAY_ALLOCATION_HOOK(calloc, (size_t count, size_t size), (count, size))
ASSAY_ALLOCATION_HOOK(aligned_alloc, (size_t alignment, size_t size), (alignment, size))
ASSAY_ALLOCATION_HOOK(memalign, (size_t alignment, size_t size), (alignment, size))
ASSAY_ALLOCATION_HOOK(valloc, (size_t size), (size))
ASSAY_ALLOCATION_HOOK(pvalloc, (size_t size), (size))

ASSAY_HOOK(int, posix_memalign, (void** result, size_t alignment, size_t size)) {
  if (refuses_allocation("posix_memalign")) return ENOMEM;
  return ASSAY_NEXT(posix_memalign)(result, alignment, size);
}

ASSAY_HOOK(void*, realloc, (void* old, size_t size)) {
  const bool only_frees = old != nullptr && size == 0;
  return !only_frees && refuses_allocation("realloc") ? nullptr : ASSAY_NEXT(realloc)(old, size);
}

// The C library builds the next three on malloc or realloc, and a sanitizer does not. Built on the
// hooks, each counts once under both.

[[gnu::visibility("default")]] void* hook_reallocarray(void*, size_t,
                                                       size_t) __asm__("reallocarray");
void* hook_reallocarray(void* old, size_t count, size_t size) {
  size_t bytes = 0;
  if (!__builtin_mul_overflow(count, size, &bytes)) return hook_realloc(old, bytes);
  errno = ENOMEM;
  return nullptr;
}

static char* copy_text(const char* call, const char* text, size_t length) {
  if (refuses_allocation(call)) return nullptr;
  auto* copy = static_cast<char*>(ASSAY_NEXT(malloc)(length + 1));
  if (copy == nullptr) return nullptr;
  std::memcpy(copy, text, length);
  copy[length] = '\0';
  return copy;
}

[[gnu::visibility("default")]] char* hook_strdup(const char*) __asm__("strdup");
char* hook_strdup(const char* text) { return copy_text("strdup", text, std::strlen(text)); }

[[gnu::visibility("default")]] char* hook_strndup(const char*, size_t) __asm__("strndup");
char* hook_strndup(const char* text, size_t limit) {
  return copy_text("strndup", text, strnlen(text, limit));
}

/// The loop that the standard asks of `new`. An `alignment` of 0 is malloc's own.
[[gnu::always_inline]] static inline void* allocate_or_throw(size_t size, size_t alignment) {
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

static void* allocate_or_null(size_t size, size_t alignment) noexcept {
  try {
    return allocate_or_throw(size, alignment);
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

}  // namespace assay::detail::hooks

// Sanitizers and other allocators have a `new` that never calls malloc, so it is replaced too; and
// with it `delete`, since they refuse to delete what malloc gave.

using assay::detail::hooks::allocate_or_null;
using assay::detail::hooks::allocate_or_throw;
using std::align_val_t;
using std::nothrow_t;
using std::size_t;

#define ASSAY_REPLACE_OPERATORS(new_form, delete_form)                                         \
  void* operator new_form(size_t size) { return allocate_or_throw(size, 0); }                  \
  void* operator new_form(size_t size, align_val_t alignment) {                                \
    return allocate_or_throw(size, static_cast<size_t>(alignment));                            \
  }                                                                                            \
  void* operator new_form(size_t size, const nothrow_t&) noexcept {                            \
    return allocate_or_null(size, 0);                                                          \
  }                                                                                            \
  void* operator new_form(size_t size, align_val_t alignment, const nothrow_t&) noexcept {     \
    return allocate_or_null(size, static_cast<size_t>(alignment));                             \
  }                                                                                            \
  void operator delete_form(void* memory) noexcept { std::free(memory); }                      \
  void operator delete_form(void* memory, size_t) noexcept { std::free(memory); }              \
  void operator delete_form(void* memory, align_val_t) noexcept { std::free(memory); }         \
  void operator delete_form(void* memory, size_t, align_val_t) noexcept { std::free(memory); } \
  void operator delete_form(void* memory, const nothrow_t&) noexcept { std::free(memory); }    \
  void operator delete_form(void* memory, align_val_t, const nothrow_t&) noexcept {            \
    std::free(memory);                                                                         \
  }

ASSAY_REPLACE_OPERATORS(new, delete)
ASSAY_REPLACE_OPERATORS(new[], delete[])
