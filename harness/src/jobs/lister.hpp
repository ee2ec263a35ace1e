// A job that asks executables, or CTest, for their tests, and notes what each answer depends on.
#pragma once

#include "assay/supervisor/assignment.hpp"
#include "assay/system/channel.hpp"
#include "assay/system/environment.hpp"
#include "assay/system/process.hpp"

namespace assay::detail {

/// As `serve_pool`, for assignments that name no test. Unless `watches`, no answer can be kept.
[[noreturn]] void serve_listings(os::Channel channel, bool watches);

/// Has such a job run a command, whose outcome has both of its streams. What the command reads in
/// the folder `scratch` is no input.
Assignment command_question(const os::Spawn& how, const std::string& scratch);

/// A listing's variables, as far as they come from the caller's: those that a supervisor sets anew
/// for each start are unset.
os::EnvironmentChanges listing_environment(const Suite& suite);

}  // namespace assay::detail
