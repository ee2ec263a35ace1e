// `ctest --rerun-failed` goes by the numbers that the tests had when they failed. The build that
// comes first may add or remove tests, and ctest would then rerun others, and succeed.
#pragma once

#include <string>

#include "assay/harness/project.hpp"

namespace assay::detail {

/// Brings the numbers up to date, by name, for a ctest that started in `folder`.
void renumber_failed_tests(const Project& project, const std::string& folder);

}  // namespace assay::detail
