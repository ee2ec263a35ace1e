// A pass holds for the files that the test had then. Nothing records those, so that running costs
// nothing: their times are compared with the outcome's when a report is asked for.
#pragma once

#include <vector>

#include "assay/harness/run.hpp"

namespace assay::detail {

/// Makes stale each good outcome in `report`, which has one for each of `tests`, that is older than
/// a program, library, script, DATA, snapshot or regression of its test.
void retire_passes_of_changed_inputs(const Project& project, const std::vector<SelectedTest>& tests,
                                     RunReport& report);

}  // namespace assay::detail
