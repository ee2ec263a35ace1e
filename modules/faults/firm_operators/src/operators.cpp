// Clang links AddressSanitizer's `new` into the executable, weak and first, where it would beat the
// hooks' weak one. In such a build <assay/faults/meter.hpp> names the symbol below, and so the
// linker takes this file too. A form that is replaced can no longer be called, so the two that the
// others end in stay the sanitizer's, as does every `delete`.
#include "../../hooks/src/operators.hpp"

using assay::detail::hooks::allocate;
using std::size_t;

assay::detail::hooks::CheckedNew sanitizers_new __asm__(ASSAY_CHECKED_NEW);
assay::detail::hooks::CheckedNew sanitizers_array_new __asm__(ASSAY_CHECKED_ARRAY_NEW);

// clang-format off
#define ASSAY_FIRM_OPERATORS(make, checked) \
  void* make(size_t size) { return allocate(checked, size, 0); } \
  void* make(size_t size, std::align_val_t to) { return allocate(checked, size, static_cast<size_t>(to)); } \
  void* make(size_t size, const std::nothrow_t&) noexcept try { return make(size); } catch (...) { return nullptr; }
// clang-format on

// NOLINTBEGIN(misc-new-delete-overloads)
ASSAY_FIRM_OPERATORS(operator new, sanitizers_new)
ASSAY_FIRM_OPERATORS(operator new[], sanitizers_array_new)
// NOLINTEND(misc-new-delete-overloads)

const char assay::detail::firm_operators = 0;
