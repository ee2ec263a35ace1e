// Fault injection: budgets that make allocations and file calls fail, and sweeps that try every
// budget. It needs no GoogleTest, so a program may include it too. See docs/faults.md.
#pragma once

#include "assay/faults/budgets.hpp"
#include "assay/faults/sweeps.hpp"

#ifdef ASSAY_WITH_GTEST
#include "assay/test.hpp"
#endif
