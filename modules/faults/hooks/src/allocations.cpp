// The malloc family. Freeing is never refused, so `free` has no hook.
#include <cerrno>
#include <cstdlib>
#include <cstring>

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

}  // namespace assay::detail::hooks
