#include "pack_contents.hpp"

#include <set>

#include "../project/ctest_properties.hpp"
#include "../run/fixtures.hpp"

namespace assay::detail {

PackContents contents_for(const Project& project, const std::vector<SelectedTest>& tests) {
  std::set<const ListedSuite*> suites;
  std::set<const TestCase*> foreign;
  std::vector<SelectedTest> packed;
  for (auto wanted = tests; !wanted.empty(); wanted = fixtures_for(project, packed)) {
    for (const SelectedTest& test : wanted) {
      if (is_foreign(test.suite->suite)) {
        foreign.insert(test.test);
        packed.push_back(test);
      } else if (suites.insert(test.suite).second) {
        for (const TestCase& sibling : test.suite->tests) packed.push_back({test.suite, &sibling});
      }
    }
  }
  PackContents contents{{suites.begin(), suites.end()}, {}, packed.size()};
  for (const ListedSuite& listed : project.suites) {
    for (const TestCase& test : listed.tests) {
      if (foreign.contains(&test)) contents.foreign.push_back(&test);
    }
  }
  return contents;
}

}  // namespace assay::detail
