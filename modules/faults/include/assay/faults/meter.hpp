// What the budget functions and the hooks share: two counters for each thread. The hooks read
// them on every allocation, from before the sanitizers start until after the thread's destructors
// have run, so they are plain data that needs no initialiser.
#pragma once

#include <atomic>
#include <cstddef>

#include "assay/base/compiler.hpp"

namespace assay::detail {

enum class Resource { allocations, files };

struct Meter {
  bool armed = false;
  std::size_t left = 0;     ///< Calls that may still succeed.
  int error = 0;            ///< The errno of a refused call.
  std::size_t refused = 0;  ///< Since it was last armed.
  /// Whether the test framework was let allocate since the last refusal.
  bool has_spared = false;
  /// Unless it is 0: after so many refusals, calls succeed again.
  std::size_t most_refused = 0;
  /// Set, by any thread, when the test or case that armed it has ended. Null outside a test.
  const std::atomic<bool>* expired = nullptr;
  /// Told of each refused call, from inside that call.
  void (*on_refusal)(const char* call) = nullptr;
};

ASSAY_DETAIL_HOOK_VARIABLE inline constinit thread_local Meter allocation_meter;
ASSAY_DETAIL_HOOK_VARIABLE inline constinit thread_local Meter file_meter;

inline Meter& meter_of(Resource resource) {
  return resource == Resource::allocations ? allocation_meter : file_meter;
}

/// Counts `call` against an armed meter. True, with errno set, when the call must fail.
/// `caller` is the address that an allocation returns to.
bool charge(Meter& meter, const char* call, const void* caller = nullptr) noexcept;

/// Naming it links the `new` of the hooks that Clang's AddressSanitizer gives way to.
extern const char firm_operators;
#if defined(ASSAY_FAULT_HOOKS) && defined(__clang__)
#if __has_feature(address_sanitizer)
#define ASSAY_DETAIL_FIRM_OPERATORS
[[gnu::used]] inline const char* const firm_operators_are_needed = &firm_operators;
#endif
#endif

}  // namespace assay::detail
