// The draws of the running case. It holds no pointer, so it can lie in memory that outlives the
// process that draws.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace assay::detail {

struct Tape {
  /// Draws past this many are zeros, and are not recorded.
  static constexpr std::size_t capacity = std::size_t{1} << 20U;

  std::size_t size;
  std::array<std::uint64_t, capacity> draws;

  bool full() const { return size >= capacity; }
  std::vector<std::uint64_t> copy() const { return {draws.data(), draws.data() + size}; }
};

}  // namespace assay::detail
