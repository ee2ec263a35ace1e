#include "foreign.hpp"

#include <algorithm>
#include <map>

#include "assay/base/format.hpp"
#include "assay/outcome/archive.hpp"
#include "assay/system/files.hpp"
#include "ctest_custom.hpp"
#include "ctest_properties.hpp"

namespace assay::detail {
namespace {

// The parts of `ctest --show-only=json-v1` that matter here.
struct CTestProperty {
  std::string name;
  std::vector<std::string> labels;
  bool disabled = false;
};
struct CTestTest {
  std::string name;
  std::vector<std::string> command;
  std::vector<CTestProperty> properties;
};
struct CTestListing {
  std::vector<CTestTest> tests;
};

void fields(Archive& archive, CTestProperty& property) {
  archive.field("name", property.name);
  if (property.name == "LABELS") archive.field("value", property.labels);
  if (property.name == "DISABLED") archive.field("value", property.disabled);
}
void fields(Archive& archive, CTestTest& test) {
  archive.field("name", test.name);
  archive.field("command", test.command);
  archive.field("properties", test.properties);
}
void fields(Archive& archive, CTestListing& listing) { archive.field("tests", listing.tests); }

CTestListing ask_ctest(const Project& project) {
  os::Spawn how = delegated_ctest(project);
  how.arguments.emplace_back("--show-only=json-v1");
  how.errors = os::standard_errors;
  const os::Captured answer = os::run_capturing(std::move(how));
  if (!answer.status.succeeded())
    throw BuildFailed(Error("ctest cannot list the project's other tests"));
  // The project's own scripts may print before it.
  const std::size_t start = answer.output.starts_with("{\n") ? 0 : answer.output.find("\n{\n") + 1;
  return from_json<CTestListing>(std::string_view(answer.output).substr(start));
}

}  // namespace

os::Spawn delegated_ctest(const Project& project, CTestLists lists) {
  // A folder of its own, since even a listing overwrites the logs of the user's last ctest run.
  // It also reaches tests whose enable_testing() is below the top.
  const std::string folder = project.state_dir + "/ctest/own-runs";
  std::string roots;
  for (const std::string& root : values_of(project.records, "ctest_root")) {
    roots += fmt::format("subdirs({})\n", cmake_argument(root));
  }
  os::publish_file(folder + "/CTestTestfile.cmake", roots);
  os::publish_file(folder + "/CTestCustom.cmake", include_ctest_custom(project));

  os::Spawn how{.arguments = {project.ctest},
                .environment = {"ASSAY_CTEST_LISTS=" + ctest_lists_path(project, lists)},
                .folder = folder};
  if (!project.configuration.empty())
    how.arguments.insert(how.arguments.end(), {"-C", project.configuration});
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
  for (CTestTest& test : ask_ctest(project).tests) {
    TestCase* known = nullptr;
    if (auto found = own.extract(test.name)) {
      known = found.mapped();
    } else {
      known = &foreign.tests.emplace_back(
          TestCase{.name = test.name, .own_name = test.name, .command = std::move(test.command)});
    }
    known->ctest_number = ++number;
    for (CTestProperty& property : test.properties) {
      known->disabled = known->disabled || property.disabled;
      if (!property.labels.empty()) known->labels = std::move(property.labels);
    }
  }
  if (with_foreign && !foreign.tests.empty()) project.suites.push_back(std::move(foreign));
}

}  // namespace assay::detail
