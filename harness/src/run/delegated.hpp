// Running the tests whose verdict or order only CTest can give. One ctest runs them all, chosen by
// their numbers, and its JUnit file brings the results back.
#pragma once

#include "round.hpp"

namespace assay::detail {

/// As `run_round`, for tests that have a `ctest_number`: ctest runs them, with their fixtures.
void run_with_ctest(RunContext& context, std::vector<std::size_t> chosen, std::uint64_t seed,
                    Finish finish);

}  // namespace assay::detail
