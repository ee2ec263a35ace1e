// What a program's static initialisers call, before GoogleTest lists its tests.
#pragma once

#include <vector>

#include "assay/trial/trial.hpp"

namespace assay::detail {

/// Connects Assay to this program's GoogleTest. Calling it again does nothing.
bool install_gtest();

/// For ASSAY_REGISTER: adds each test of the trials to GoogleTest's. The result is for initialising
/// a static.
bool register_trials(const std::vector<Trial>& trials);

}  // namespace assay::detail
