// Where a run's one seed comes from.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace assay::detail {

/// The number in `variable`, the value of ASSAY_SEED, or nothing when that is unset or empty.
/// Throws Error when it is no number.
std::optional<std::uint64_t> given_seed(const std::optional<std::string>& variable);

/// A new seed, short enough to type.
std::uint64_t pick_seed();

}  // namespace assay::detail
