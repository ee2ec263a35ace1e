// How much memory processes hold. Limits are kept by looking often, which needs no cgroup, and
// works under AddressSanitizer, whose address space is far too large to be limited.
#pragma once

#include <cstdint>
#include <set>

namespace assay::detail::os {

/// Measures one process and its descendants, again and again.
class MemoryGauge {
 public:
  explicit MemoryGauge(int root) : root_(root) {}

  /// What they have resident now, without those in `left_out`. Pages that several share are counted
  /// once if it matters, which is when the quick sum is over `limit`.
  std::int64_t resident_bytes(std::int64_t limit, const std::set<int>& left_out = {});

 private:
  int root_;
  /// The machine's other processes, which may be thousands, and are each read only once.
  std::set<int> strangers_;
};

/// The most resident memory that this process has had. A spawned child's peak starts from it.
std::int64_t own_peak_memory_bytes();

}  // namespace assay::detail::os
