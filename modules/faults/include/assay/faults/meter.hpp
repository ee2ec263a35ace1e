// What the budget functions and the hooks share: two counters for each thread. The hooks read
// them on every allocation, from before the sanitizers start until after the thread's destructors
// have run, so they are plain data that needs no initialiser.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "assay/base/compiler.hpp"

namespace assay::detail {

enum class Resource { allocations, files };

/// What can go wrong with a call. A meter counts the calls that one of these can befall.
enum class Fault {
  refusal,         ///< It is one that budgets count, and fails.
  name_or_close,   ///< It is a rename, a removal or a close, and fails.
  short_transfer,  ///< It reads or writes fewer bytes than it could.
};

struct Meter {
  bool armed = false;
  Fault fault = Fault::refusal;
  std::size_t left = 0;     ///< Calls that may still succeed.
  int error = 0;            ///< The errno of a refused call.
  std::size_t refused = 0;  ///< Since it was last armed.
  /// For another `fault` than a refusal: the calls so far that a budget would have counted.
  std::size_t passed_over = 0;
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
bool charge(Meter& meter, const char* call, const void* caller = nullptr,
            Fault fault = Fault::refusal) noexcept;

/// A file call that has succeeded, on any thread.
struct FileEvent {
  enum class Kind {
    opened,
    renamed,  ///< It has made, moved or removed a name, or changed a file by its name.
    wrote,
    wrote_and_synced,
    resized,
    synced,
    synced_mapping,
    synced_all,
  };
  Kind kind;
  const char* call;
  int file = -1;
  std::uint64_t at = 0;
  std::uint64_t size = 0;
  const void* mapping = nullptr;
};

/// Null unless a sweep of power cuts is recording.
extern std::atomic<void (*)(const FileEvent&)> file_listener;

/// Naming it links the `new` of the hooks that Clang's AddressSanitizer gives way to.
extern const char firm_operators;
#if defined(ASSAY_FAULT_HOOKS) && defined(__clang__)
#if __has_feature(address_sanitizer)
#define ASSAY_DETAIL_FIRM_OPERATORS
[[gnu::used]] inline const char* const firm_operators_are_needed = &firm_operators;
#endif
#endif

}  // namespace assay::detail
