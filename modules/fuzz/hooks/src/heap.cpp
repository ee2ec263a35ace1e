// Counts allocations, to notice a case that leaks, and to end one that would use up the machine's
// memory while it can still be blamed for that.
#include <cstdlib>

#include "recording.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {
[[gnu::weak]] int __sanitizer_install_malloc_and_free_hooks(void (*on_malloc)(const volatile void*,
                                                                              std::size_t),
                                                            void (*on_free)(const volatile void*));
[[gnu::weak]] std::size_t __sanitizer_get_current_allocated_bytes();
[[gnu::weak]] void __sanitizer_report_error_summary(const char* summary);
}
// NOLINTEND(bugprone-reserved-identifier)

namespace assay::detail {

constinit HeapWatch heap_watch = {};

namespace {

void count_allocation(const volatile void* /*block*/, std::size_t size) {
  ++heap_watch.blocks;
  heap_watch.allocated += size;
  if (heap_watch.allocated <= heap_watch.next_look || heap_watch.limit == 0) return;
  // Asking is slow, and much of what was allocated may have been freed.
  heap_watch.next_look = heap_watch.allocated + heap_watch.limit / 16;
  if (heap_in_use() <= heap_watch.baseline + heap_watch.limit) return;
  heap_watch.limit = 0;
  __sanitizer_report_error_summary("SUMMARY: AddressSanitizer: out-of-memory in one case");
  std::abort();
}

void count_release(const volatile void* /*block*/) { --heap_watch.blocks; }

}  // namespace

std::uint64_t heap_in_use() {
  return __sanitizer_get_current_allocated_bytes != nullptr
             ? __sanitizer_get_current_allocated_bytes()
             : 0;
}

void limit_heap(std::uint64_t bytes) {
  if (__sanitizer_install_malloc_and_free_hooks == nullptr) return;
  [[maybe_unused]] static const int installed =
      __sanitizer_install_malloc_and_free_hooks(count_allocation, count_release);
  heap_watch = {heap_watch.blocks, 0, bytes, bytes, heap_in_use()};
}

}  // namespace assay::detail
