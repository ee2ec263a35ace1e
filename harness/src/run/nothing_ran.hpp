// Some frameworks exit with 0 when the case that they were told to run matches none of theirs.
#pragma once

#include "assay/harness/project.hpp"
#include "assay/outcome/outcome.hpp"

namespace assay::detail {

/// Fails the pass of a test that Assay did not declare, if it is Catch2, doctest or GoogleTest
/// saying so, and has no property by which that may be what it is to say.
void fail_if_nothing_ran(Outcome& outcome, const TestCase& test);

}  // namespace assay::detail
