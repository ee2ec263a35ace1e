// What ASSAY_REGISTER calls. It runs in a static initialiser, before GoogleTest lists its tests.
#pragma once

#include <vector>

#include "assay/trial/trial.hpp"

namespace assay::detail {

/// Adds each test of the trials to GoogleTest's. The result is for initialising a static.
bool register_trials(const std::vector<Trial>& trials);

}  // namespace assay::detail
