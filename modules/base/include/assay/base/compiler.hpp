// The few things beyond standard C++ that Assay's headers ask of a compiler.
#pragma once

#if defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>
#define ASSAY_DETAIL_ALWAYS_INLINE __forceinline
#define ASSAY_DETAIL_FRAME _AddressOfReturnAddress()
#define ASSAY_DETAIL_UNREACHABLE() __assume(false)
#else
#define ASSAY_DETAIL_ALWAYS_INLINE [[gnu::always_inline]] inline
/// An address in the frame of the running function.
#define ASSAY_DETAIL_FRAME __builtin_frame_address(0)
#define ASSAY_DETAIL_UNREACHABLE() __builtin_unreachable()
#endif

/// For a thread's variable that an allocation hook reads, which must not itself allocate.
#ifdef __ELF__
#define ASSAY_DETAIL_HOOK_VARIABLE [[gnu::visibility("default"), gnu::tls_model("initial-exec")]]
#else
#define ASSAY_DETAIL_HOOK_VARIABLE
#endif
