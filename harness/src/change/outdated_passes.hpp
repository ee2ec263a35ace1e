// A pass holds for the files that the test had then. Under ctest nothing records those, so a file
// that was written since counts as changed, unless it is known to have had the same bytes.
#pragma once

#include <vector>

#include "assay/harness/run.hpp"

namespace assay::detail {

/// Makes stale each good outcome in `report`, which has one for each of `tests`, if a program,
/// library, script, DATA, snapshot or regression of its test has changed since.
void retire_passes_of_changed_inputs(const Project& project, const std::vector<SelectedTest>& tests,
                                     RunReport& report);

/// Notes the contents of those files, so that the outcomes which the tests have now outlive a
/// touch.
void record_input_contents(const Project& project, const std::vector<SelectedTest>& tests);

}  // namespace assay::detail
