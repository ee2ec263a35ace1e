// A job that asks executables for their tests, and notes what each answer depends on.
#pragma once

#include "assay/supervisor/suite.hpp"
#include "assay/system/channel.hpp"
#include "assay/system/environment.hpp"

namespace assay::detail {

/// As `serve_pool`, for assignments that name no test. Unless `watches`, no answer can be kept.
[[noreturn]] void serve_listings(os::Channel channel, bool watches);

/// A listing's variables, as far as they come from the caller's: those that a supervisor sets anew
/// for each start are unset.
os::EnvironmentChanges listing_environment(const Suite& suite);

}  // namespace assay::detail
