// What one outcome has to say, in the words that the terminal and JUnit share. All of it is
// `visible` text, and none of it covers the outcome's children.
#pragma once

#include <string>

#include "assay/outcome/outcome.hpp"
#include "console.hpp"

namespace assay::detail {

/// It also gives a long comparison of GoogleTest's a diff.
Failure visible(Failure failure);
/// One line that says why the test did not pass.
std::string headline(const Outcome& outcome);
/// Its failures with their values, diffs and stacks, then its notes, seed and strays.
std::string failure_details(const Outcome& outcome, const Palette& palette);
/// Names the processes that outlived it.
std::string strays_text(const Outcome& outcome);

}  // namespace assay::detail
