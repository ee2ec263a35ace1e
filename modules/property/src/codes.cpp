#include "codes.hpp"

#include <bit>
#include <cmath>
#include <limits>

namespace assay::detail {

double decode_magnitude(std::uint64_t draw) {
  const std::uint64_t scale = draw >> real_count_bits;
  const auto count = static_cast<double>(static_cast<std::int64_t>(draw & real_count_mask));
  if (scale < 1023) return count * std::bit_cast<double>((1023 - scale) << 52U);
  if (scale <= finest_real_scale) return std::ldexp(count, -static_cast<int>(scale));
  if (scale < infinite_real_scale)
    return std::ldexp(count, static_cast<int>(scale - finest_real_scale));
  return scale == infinite_real_scale ? std::numeric_limits<double>::infinity()
                                      : std::numeric_limits<double>::quiet_NaN();
}

double decode_real(const RealRange& range, RealDraws drawn) {
  const double magnitude = decode_magnitude(drawn.magnitude);
  // The sign is random, so there is no branch on it.
  const std::uint64_t sign = std::uint64_t{drawn.negative} | std::uint64_t{range.high <= 0};
  const auto value = std::bit_cast<double>(std::bit_cast<std::uint64_t>(magnitude) ^ sign << 63U);
  if (range.unbounded)
    return std::isfinite(value) ? std::clamp(value, range.low, range.high) : value;
  const bool inside = value >= range.low && value <= range.high && magnitude > 0;
  return inside ? value : std::clamp(0.0, range.low, range.high);
}

double as_float(double value) {
  const bool is_too_large = std::fabs(value) > std::numeric_limits<float>::max();
  return is_too_large ? std::copysign(HUGE_VAL, value) : static_cast<float>(value);
}

}  // namespace assay::detail
