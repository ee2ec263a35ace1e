#include "foreign.hpp"

#include <map>

#include "assay/base/format.hpp"
#include "assay/system/files.hpp"
#include "cmake_text.hpp"
#include "ctest_custom.hpp"
#include "ctest_listing.hpp"
#include "ctest_properties.hpp"

namespace assay::detail {

os::Spawn ctest_over(const Project& project, const std::vector<std::string>& roots,
                     const std::string& folder, CTestLists lists) {
  std::string script;
  for (const std::string& root : roots)
    script += fmt::format("subdirs({})\n", cmake_argument(root));
  os::publish_file(folder + "/CTestTestfile.cmake", script);
  os::publish_file(folder + "/CTestCustom.cmake", include_ctest_custom(project));

  os::Spawn how{.arguments = {project.ctest},
                .environment = {"ASSAY_CTEST_LISTS=" + ctest_lists_path(project, lists)},
                .folder = folder};
  if (!project.configuration.empty())
    how.arguments.insert(how.arguments.end(), {"-C", project.configuration});
  return how;
}

os::Spawn delegated_ctest(const Project& project, CTestLists lists) {
  // The roots also reach tests whose enable_testing() is below the top.
  return ctest_over(project, values_of(project.records, "ctest_root"),
                    project.state_dir + "/ctest/own-runs", lists);
}

os::Spawn ctest_for(const Project& project, const std::vector<int>& numbers,
                    const std::string& folder) {
  // An empty range, and then single tests.
  std::string text = "0,0,1";
  for (const int number : numbers) text += fmt::format(",{}", number);
  os::publish_file(folder + "/numbers", text + "\n");
  os::Spawn how = delegated_ctest(project);
  how.arguments.insert(how.arguments.end(), {"-I", folder + "/numbers"});
  return how;
}

bool selects_nothing(const Project& project, const CTestSelection& selection) {
  if (selection.words().empty() || takes_a_listed_test(project, selection)) return false;
  // The project may give any test more labels than Assay knows of.
  const bool uses_labels = selection.uses_labels();
  if (!uses_labels && !project.has_foreign_tests) return true;
  os::Spawn how = delegated_ctest(project, uses_labels ? CTestLists::all : CTestLists::delegated);
  how.arguments.emplace_back("-N");
  how.arguments.insert(how.arguments.end(), selection.words().begin(), selection.words().end());
  return os::run_capturing(std::move(how)).output.ends_with("Total Tests: 0\n");
}

void list_delegated_tests(Project& project, bool with_foreign) {
  std::map<std::string_view, TestCase*> own;
  for (ListedSuite& listed : project.suites) {
    if (!needs_ctest(listed.suite)) continue;
    for (TestCase& test : listed.tests) own[test.name] = &test;
  }
  with_foreign = with_foreign && project.has_foreign_tests;
  if (project.ctest.empty() || (own.empty() && !with_foreign)) return;
  write_ctest_lists(project);

  ListedSuite foreign;
  foreign.suite.id = "=ctest";
  foreign.suite.kind = foreign.suite.module = "ctest";
  foreign.suite.state_dir = project.state_dir;
  int number = 0;
  for (CTestTest& test : list_with_ctest(delegated_ctest(project))) {
    TestCase* known = nullptr;
    if (auto found = own.extract(test.name)) {
      known = found.mapped();
    } else {
      known = &foreign.tests.emplace_back(
          TestCase{.name = test.name, .own_name = test.name, .command = std::move(test.command)});
    }
    known->ctest_number = ++number;
    known->disabled |= !test.property("DISABLED").empty();
    known->labels = test.property("LABELS");
  }
  if (with_foreign && !foreign.tests.empty()) project.suites.push_back(std::move(foreign));
}

}  // namespace assay::detail
