// The hooks and a property both need the order that `assay interleave` gave this process.
#pragma once

#include "assay/interleave/order.hpp"

namespace assay::detail::interleave {

/// What this process is to do; null when it is to run as any test does.
const Order* own_order();

}  // namespace assay::detail::interleave
