// The names that CTest and reports show. CTest mixes up the properties of tests that share a name,
// so no two of Assay's may.
#pragma once

#include "assay/harness/project.hpp"

namespace assay::detail {

/// Adds TEST_PREFIX and TEST_SUFFIX, and "module:" where two suites share a name. A project that
/// is not `whole` uses the shared names that were found when it last was.
void give_final_names(Project& project, bool whole);

/// Whether what was last found cannot be read, so that only the whole project can tell.
bool are_shared_names_damaged(const Project& project);

}  // namespace assay::detail
