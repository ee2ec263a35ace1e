// Ways to find the position of a variable at which two operands are equal, knowing only how to read
// their distance. Each suits some arithmetic, fails quickly on the rest, and takes at most some
// hundreds of readings. They know no sample and no case.
#pragma once

#include <optional>
#include <span>

#include "assay/base/function_ref.hpp"
#include "operands.hpp"

namespace assay::detail {

/// Nothing where the comparison is not reached.
using ReadAt = FunctionRef<std::optional<Reading>(std::uint64_t position)>;

struct Point {
  std::uint64_t position;
  Reading reading;
};

/// Where a difference of `bits` bits that changes by `slope` for each step is zero, with wrapping.
std::optional<std::uint64_t> root_of_line(Point from, std::uint64_t slope, std::size_t bits,
                                          std::uint64_t bound);

/// For a gap that rises or falls with the position. Returns the nearest point that it has met.
Point descend(ReadAt read_at, Point from, Point second, std::uint64_t bound);
/// For sums, products and exclusive ors, in which no bit depends on a higher one.
bool solve_from_lowest_bit(ReadAt read_at, Point from, std::uint64_t bound);
/// Tries each position. Returns the nearest point.
Point try_each(ReadAt read_at, Point from, std::uint64_t bound);

/// For shifts, rotations and checksums such as CRC. `changes` has what flipping each of some bits
/// does. Returns the indexes of those to flip for the change `wanted`.
std::optional<std::vector<std::size_t>> combine_flips(std::span<const std::uint64_t> changes,
                                                      std::uint64_t wanted);

}  // namespace assay::detail
