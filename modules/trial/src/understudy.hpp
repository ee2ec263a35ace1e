// Running a body in this very process, so that what it changes is seen afterwards, and still going
// on after a crash or a hang in it. A copy of the process, the understudy, is made first and
// watches. If the body returns, the understudy is dismissed. If not, it carries on as the program
// from the state before the body, while the original only waits to pass on its exit status.
#pragma once

#include "assay/trial/isolation.hpp"
#include "collect.hpp"

namespace assay::detail {

/// As `collect`, with a time limit enforced: the body's own, or else `due`. Of `how` it uses the
/// watchdog and `name_frames`. Off the main thread and under a debugger it is just `collect`.
Attempt collect_with_understudy(const Place& place, FunctionRef<void()> body,
                                std::optional<Deadline> due = {}, const Isolation& how = {});

/// Whether one is watching this process now.
bool has_understudy();

/// For a fork that goes on in place of `original`: what watched that process now watches this one.
void take_over_reporting_from(int original);

}  // namespace assay::detail
