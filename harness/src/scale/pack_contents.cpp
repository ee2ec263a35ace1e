#include "pack_contents.hpp"

#include <map>
#include <set>

#include "../project/ctest_properties.hpp"
#include "../project/foreign.hpp"
#include "assay/system/folder.hpp"

namespace assay::detail {
namespace {

class ContentsFinder {
 public:
  explicit ContentsFinder(const Project& project) : project_(project) {
    for (const ListedSuite& listed : project.suites) {
      if (is_foreign(listed.suite) || !needs_ctest(listed.suite)) continue;
      for (const TestCase& test : listed.tests) own_[test.name] = &listed;
    }
  }

  void add(const SelectedTest& test) {
    if (is_foreign(test.suite->suite)) {
      numbers_.push_back(test.test->ctest_number);
    } else {
      add(*test.suite);
    }
  }

  PackContents finish() {
    PackContents contents;
    for (std::size_t asked = 0; asked < numbers_.size();) {
      asked = numbers_.size();
      const os::TemporaryFolder folder(os::temporary_root());
      contents.for_ctest = list_with_ctest(ctest_for(project_, numbers_, folder.path()));
      for (const CTestTest& test : contents.for_ctest) {
        if (const auto own = own_.find(test.name); own != own_.end()) add(*own->second);
      }
    }
    contents.suites.assign(suites_.begin(), suites_.end());
    contents.test_count = contents.for_ctest.size();
    for (const ListedSuite* listed : suites_) {
      if (!needs_ctest(listed->suite)) contents.test_count += listed->tests.size();
    }
    return contents;
  }

 private:
  void add(const ListedSuite& listed) {
    if (!suites_.insert(&listed).second) return;
    for (const TestCase& test : listed.tests) {
      if (test.ctest_number != 0) numbers_.push_back(test.ctest_number);
    }
  }

  const Project& project_;
  std::map<std::string_view, const ListedSuite*> own_;
  std::set<const ListedSuite*> suites_;
  std::vector<int> numbers_;
};

}  // namespace

PackContents contents_for(const Project& project, const std::vector<SelectedTest>& tests) {
  ContentsFinder finder(project);
  for (const SelectedTest& test : tests) finder.add(test);
  return finder.finish();
}

Suite suite_like(const CTestTest& test, const Project& project) {
  const std::vector<std::string> folder = test.property("WORKING_DIRECTORY");
  Suite suite;
  suite.source = Suite::Source::command;
  suite.command = test.command;
  suite.environment = test.property("ENVIRONMENT");
  suite.extra_args = test.property("REQUIRED_FILES");
  for (const std::string& change : test.property("ENVIRONMENT_MODIFICATION")) {
    suite.extra_args.push_back(change);
  }
  suite.package_dir = project.source_dir;
  suite.build_dir = project.build_dir;
  suite.working_directory = suite.binary_dir = folder.empty() ? project.build_dir : folder[0];
  suite.records = {{"top_source_dir", project.source_dir}};
  return suite;
}

}  // namespace assay::detail
