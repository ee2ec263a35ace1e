// Which tests go into a pack. One of Assay's takes its whole suite along, and one that needs CTest
// takes its fixtures, which may be in any other suite.
#pragma once

#include <vector>

#include "../project/ctest_listing.hpp"
#include "assay/harness/run.hpp"

namespace assay::detail {

struct PackContents {
  /// Those that Assay declared, in the project's order.
  std::vector<const ListedSuite*> suites;
  /// The tests that need CTest, Assay's own too.
  std::vector<CTestTest> for_ctest;
  std::size_t test_count = 0;
};
PackContents contents_for(const Project& project, const std::vector<SelectedTest>& tests);

/// A suite with as much as is known of what a test of CTest's reads and starts.
Suite suite_like(const CTestTest& test, const Project& project);

}  // namespace assay::detail
