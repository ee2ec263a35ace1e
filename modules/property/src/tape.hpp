// The draws of the running case. It holds no pointer, so it can lie in memory that outlives the
// process that draws.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace assay::detail {

struct Tape {
  /// Draws past this many are zeros, and are not recorded.
  static constexpr std::size_t capacity = std::size_t{1} << 20U;

  /// Runs are made and read this many draws at a time, so up to that many past the last are
  /// touched.
  static constexpr std::size_t slack = 8;

  std::size_t size;
  std::array<std::uint64_t, capacity + slack> draws;

  bool full() const { return size >= capacity; }
  std::vector<std::uint64_t> copy() const { return {draws.data(), draws.data() + size}; }
};

/// Calls `step` with each number below `Tape::slack`, with no loop for a compiler to keep.
template <class Step>
void for_each_of_slack(const Step& step) {
  [&]<std::size_t... at>(std::index_sequence<at...>) {
    (step(at), ...);
  }(std::make_index_sequence<Tape::slack>());
}

}  // namespace assay::detail
