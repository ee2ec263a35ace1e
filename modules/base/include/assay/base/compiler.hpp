// The few things beyond standard C++ that Assay's headers ask of a compiler.
#pragma once

#if defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>
#define ASSAY_DETAIL_ALWAYS_INLINE __forceinline
#define ASSAY_DETAIL_FRAME _AddressOfReturnAddress()
#define ASSAY_DETAIL_UNREACHABLE() __assume(false)
#define ASSAY_DETAIL_SIGNATURE __FUNCSIG__
#else
#define ASSAY_DETAIL_ALWAYS_INLINE [[gnu::always_inline]] inline
/// An address in the frame of the running function.
#define ASSAY_DETAIL_FRAME __builtin_frame_address(0)
#define ASSAY_DETAIL_UNREACHABLE() __builtin_unreachable()
#define ASSAY_DETAIL_SIGNATURE __PRETTY_FUNCTION__
#endif

/// For a thread's variable that an allocation hook reads, which must not itself allocate.
#ifdef __ELF__
#define ASSAY_DETAIL_HOOK_VARIABLE [[gnu::visibility("default"), gnu::tls_model("initial-exec")]]
#else
#define ASSAY_DETAIL_HOOK_VARIABLE
#endif

namespace assay {

/// A place in a source file. As a default argument, `Position::here()` is the caller's, so that a
/// failure points at the user's call and never into Assay.
struct Position {
  const char* file = "";
  int line = 0;

  static constexpr Position here(const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
    return {file, line};
  }
};

}  // namespace assay
