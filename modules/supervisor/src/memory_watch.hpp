// MEMORY_LIMIT, over one run of one test.
#pragma once

#include <algorithm>
#include <optional>

#include "assay/outcome/outcome.hpp"
#include "assay/system/memory.hpp"

namespace assay::detail {

class MemoryWatch {
 public:
  /// Zero is no limit.
  explicit MemoryWatch(std::int64_t limit);

  /// Measures all below this process but the test's `warm_parent`, if there is a limit.
  void look(int warm_parent);
  /// For the kernel's record of the test's own peak, which no look may have met.
  void note(std::int64_t bytes) { peak_ = std::max(peak_, bytes); }

  std::int64_t peak() const { return peak_; }
  std::optional<Failure> failure() const;

 private:
  os::MemoryGauge gauge_;
  std::int64_t limit_;
  std::int64_t peak_ = 0;
};

}  // namespace assay::detail
