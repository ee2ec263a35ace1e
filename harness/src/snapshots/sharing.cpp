#include "sharing.hpp"

#include "assay/snapshot/namesakes.hpp"
#include "results.hpp"

namespace assay::detail {

void publish_namesakes(const Project& project) {
  std::vector<TestsOfSuite> suites;
  for (const ListedSuite& listed : project.suites) {
    if (listed.suite.source != Suite::Source::gtest) continue;
    TestsOfSuite& tests = suites.emplace_back(TestsOfSuite{&listed.suite});
    for (const TestCase& test : listed.tests) tests.names.push_back(name_for_files(test));
  }
  publish_namesakes(suites, project.state_dir);
}

}  // namespace assay::detail
