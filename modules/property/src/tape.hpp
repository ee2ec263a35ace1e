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

  /// Runs are made and read this many draws at a time, so up to that many past the last are
  /// touched.
  static constexpr std::size_t slack = 8;

  std::size_t size;
  std::array<std::uint64_t, capacity + slack> draws;

  bool full() const { return size >= capacity; }
  std::vector<std::uint64_t> copy() const { return {draws.data(), draws.data() + size}; }
};

}  // namespace assay::detail
