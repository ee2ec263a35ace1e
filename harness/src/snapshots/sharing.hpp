// Two names can have one slug. A test cannot tell whether its namesake keeps snapshots, so a file
// that both use is found only where their outcomes meet.
#pragma once

#include "assay/harness/project.hpp"
#include "assay/harness/run_report.hpp"

namespace assay::detail {

/// Fails each test, row and subtest that used the same snapshot file as another in `report`.
void fail_sharers_of_snapshots(const Project& project, RunReport& report);

}  // namespace assay::detail
