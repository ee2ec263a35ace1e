// `new` and `delete`. They are weak, so that a program's own win; what those take from malloc is
// counted. As the standard asks, all forms end in two of each, so a program may replace just those.
// If it replaces none, and AddressSanitizer is there, they end in the sanitizer's own instead.
#include "operators.hpp"

using std::align_val_t;
using std::nothrow_t;
using std::size_t;

// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" [[gnu::weak]] void __asan_init();

// A section of their own tells these definitions of `new` from a program's.
#define ASSAY_NEW [[gnu::weak, gnu::section("assay_new")]]
// NOLINTBEGIN(modernize-avoid-c-arrays)
[[gnu::weak]] extern const char own_operators_start[] __asm__("__start_assay_new");
[[gnu::weak]] extern const char own_operators_end[] __asm__("__stop_assay_new");
// NOLINTEND(modernize-avoid-c-arrays)

namespace assay::detail::hooks {

ASSAY_DECLARE_NEXT(void*, malloc, (size_t size));
ASSAY_DECLARE_NEXT(void*, memalign, (size_t alignment, size_t size));

namespace {

[[gnu::always_inline]] inline void* from_malloc(size_t size, size_t alignment, const nothrow_t&) {
  if (size == 0) size = 1;
  return alignment == 0 ? ASSAY_NEXT(malloc)(size) : ASSAY_NEXT(memalign)(alignment, size);
}

/// The sanitizer's sized and aligned `delete`, which takes 0 for either that is not known.
using CheckedDelete = void(void* memory, size_t size, size_t alignment);
constinit Next<CheckedNew> next_new{};
constinit Next<CheckedNew> next_array_new{};
constinit Next<CheckedDelete> next_delete{};
constinit Next<CheckedDelete> next_array_delete{};

CheckedNew* checked_new() { return next_new.get(ASSAY_CHECKED_NEW, nullptr); }
CheckedNew* checked_array_new() { return next_array_new.get(ASSAY_CHECKED_ARRAY_NEW, nullptr); }
CheckedDelete* checked_delete() {
  return next_delete.get("_ZdlPv" ASSAY_SIZE_AND_ALIGNMENT, nullptr);
}
CheckedDelete* checked_array_delete() {
  return next_array_delete.get("_ZdaPv" ASSAY_SIZE_AND_ALIGNMENT, nullptr);
}

bool can_check();
[[gnu::always_inline]] inline bool is_checked() { return __asan_init != nullptr && can_check(); }

}  // namespace
}  // namespace assay::detail::hooks

namespace hooks = assay::detail::hooks;

ASSAY_NEW void* operator new(size_t size) {
  if (hooks::is_checked()) return hooks::allocate(hooks::checked_new(), size, 0);
  return hooks::allocate(hooks::from_malloc, size, 0);
}
ASSAY_NEW void* operator new(size_t size, align_val_t to) {
  const auto alignment = static_cast<size_t>(to);
  if (hooks::is_checked()) return hooks::allocate(hooks::checked_new(), size, alignment);
  return hooks::allocate(hooks::from_malloc, size, alignment);
}
ASSAY_NEW void* operator new[](size_t size) {
  if (hooks::is_checked()) return hooks::allocate(hooks::checked_array_new(), size, 0);
  return operator new(size);
}
ASSAY_NEW void* operator new[](size_t size, align_val_t to) {
  if (!hooks::is_checked()) return operator new(size, to);
  return hooks::allocate(hooks::checked_array_new(), size, static_cast<size_t>(to));
}

// clang-format off
#define ASSAY_DELETE(drop, checked, parameters, size, alignment, otherwise) \
  [[gnu::weak]] void drop parameters noexcept { hooks::is_checked() ? hooks::checked()(memory, size, static_cast<size_t>(alignment)) : otherwise; }
#define ASSAY_FURTHER_OPERATORS(make, drop, checked, plainly, aligned) \
  [[gnu::weak]] void* make(size_t size, const nothrow_t&) noexcept try { return make(size); } catch (...) { return nullptr; } \
  [[gnu::weak]] void* make(size_t size, align_val_t to, const nothrow_t&) noexcept try { return make(size, to); } catch (...) { return nullptr; } \
  ASSAY_DELETE(drop, checked, (void* memory), 0, 0, plainly) \
  ASSAY_DELETE(drop, checked, (void* memory, align_val_t to), 0, to, aligned) \
  ASSAY_DELETE(drop, checked, (void* memory, size_t size), size, 0, drop(memory)) \
  ASSAY_DELETE(drop, checked, (void* memory, size_t size, align_val_t to), size, to, drop(memory, to)) \
  [[gnu::weak]] void drop(void* memory, const nothrow_t&) noexcept { drop(memory); } \
  [[gnu::weak]] void drop(void* memory, align_val_t to, const nothrow_t&) noexcept { drop(memory, to); }
// clang-format on

ASSAY_FURTHER_OPERATORS(operator new, operator delete, checked_delete, std::free(memory),
                        std::free(memory))
ASSAY_FURTHER_OPERATORS(operator new[], operator delete[],
                        checked_array_delete, operator delete(memory), operator delete(memory, to))

namespace assay::detail::hooks {
namespace {

bool can_check() {
  // A program that replaces `delete` has replaced its `new` too.
  static int answer = 0;
  if (__atomic_load_n(&answer, __ATOMIC_RELAXED) == 0) {
    const auto is_own = [](auto* function) {
      const auto* address = reinterpret_cast<const char*>(function);
      return address >= own_operators_start && address < own_operators_end;
    };
    using Plain = void*(size_t);
    using Aligned = void*(size_t, align_val_t);
    const bool can = is_own(static_cast<Plain*>(operator new)) &&
                     is_own(static_cast<Plain*>(operator new[])) &&
                     is_own(static_cast<Aligned*>(operator new)) &&
                     is_own(static_cast<Aligned*>(operator new[])) &&
                     dlsym(RTLD_NEXT, "__asan_init") != nullptr && checked_new() != nullptr;
    __atomic_store_n(&answer, can ? 1 : -1, __ATOMIC_RELAXED);
  }
  return __atomic_load_n(&answer, __ATOMIC_RELAXED) > 0;
}

}  // namespace
}  // namespace assay::detail::hooks
