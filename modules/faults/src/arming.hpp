// What budgets and sweeps both check first.
#pragma once

#include <system_error>

#include "assay/faults/meter.hpp"
#include "assay/trial/body.hpp"

namespace assay::detail {

/// Whether a budget that fails calls with `error` can be armed. If not, fails the running test at
/// `position` with the reason, or prints it when there is no test.
std::error_code check_can_arm(Resource resource, int error, Position position);

}  // namespace assay::detail
