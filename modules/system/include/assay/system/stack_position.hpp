// How deep the calling thread's stack is. The address of a variable does not tell, since
// AddressSanitizer may keep variables elsewhere.
#pragma once

#include <cstdint>

#if defined(_MSC_VER)
#include <intrin.h>
#endif

namespace assay::detail::os {

/// Lower for a deeper call.
inline std::uintptr_t stack_position() {
#if defined(_MSC_VER)
  return reinterpret_cast<std::uintptr_t>(_AddressOfReturnAddress());
#else
  return reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
#endif
}

}  // namespace assay::detail::os
