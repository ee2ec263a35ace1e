// Processes that only ever run in turn hand over faster on one processor than by waking another.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

namespace assay::detail::os {

/// Keeps this process, and the children that it forks, on one processor for a while. Only Linux
/// does.
class Pinning {
 public:
  /// To the `index`th of those that it may use, counted round; a negative one does nothing.
  void pin(int index);
  /// To several, by the same count.
  void pin(const std::vector<int>& indexes);
  /// To the one that it is on.
  void pin_here();
  /// Gives back those that it had.
  void release();

 private:
  bool note_allowed();
  void pin_to(std::size_t processor);

  alignas(8) std::array<char, 128> allowed_{};  ///< The system's set of processors.
  bool pinned_ = false;
};

}  // namespace assay::detail::os
