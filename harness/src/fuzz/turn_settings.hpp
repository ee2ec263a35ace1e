// How the code is compiled for fuzzing, and the limits and surroundings of a turn.
#pragma once

#include <string>
#include <vector>

#include "../instrumented/instrumented_build.hpp"
#include "assay/fuzz/turn.hpp"

namespace assay::detail {

/// `sanitizers` is as --sanitize takes it. Throws Error for a wrong one.
Instrumentation fuzzing_instrumentation(const std::string& sanitizers);

/// Empty, or why its verdict would not be that of its cases.
std::string reason_not_to_fuzz(const SelectedTest& test);

std::int64_t heap_limit_of(const Suite& suite);
/// It ends only a turn that is stuck outside its cases.
std::int64_t limit_of_turn(const TurnOrder& order, const Suite& suite);
/// As "NAME=value". The user's own options for the sanitizers win.
std::vector<std::string> variables_of_turn(const std::string& order_file, const TurnOrder& order,
                                           const Suite& suite);

/// How long a hang is given in the user's own build.
inline constexpr std::int64_t hang_replay_ms = 2000;

}  // namespace assay::detail
