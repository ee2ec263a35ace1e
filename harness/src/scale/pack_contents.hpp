// Which tests go into a pack. One of Assay's takes its whole suite along, and any test takes its
// fixtures, which may be in any other suite.
#pragma once

#include <vector>

#include "assay/harness/run.hpp"

namespace assay::detail {

struct PackContents {
  /// Those that Assay declared, in the project's order.
  std::vector<const ListedSuite*> suites;
  /// The tests that it did not declare.
  std::vector<const TestCase*> foreign;
  std::size_t test_count = 0;
};
PackContents contents_for(const Project& project, const std::vector<SelectedTest>& tests);

}  // namespace assay::detail
