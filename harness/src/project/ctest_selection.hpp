// Whether a ctest is about to run nothing, and succeed. Where Assay cannot tell from the command
// line, another ctest repeats the call as a listing.
#pragma once

#include <string>

#include "assay/harness/project.hpp"
#include "ctest_call.hpp"

namespace assay::detail {

/// Whether it is certain that a ctest that started in `folder` finds no enabled test, and has no
/// rule of its own for that.
bool selects_nothing(const Project& project, const CTestCall& call, const std::string& folder);

}  // namespace assay::detail
