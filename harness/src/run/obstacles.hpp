// What CTest looks at before it starts a test, and tells of before a run.
#pragma once

#include <string>
#include <vector>

#include "assay/harness/run.hpp"

namespace assay::detail {

/// Why a test that is about to start cannot, by its properties; or empty.
std::string obstacle_to_start(const SelectedTest& test);

/// A sentence for each property of these tests that Assay does not know, and each regular
/// expression that is malformed.
std::vector<std::string> remarks_on_properties(const Project& project,
                                               const std::vector<SelectedTest>& tests);

}  // namespace assay::detail
