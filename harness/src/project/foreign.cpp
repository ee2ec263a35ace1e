#include "foreign.hpp"

#include <map>

#include "assay/base/format.hpp"
#include "assay/supervisor/sandbox.hpp"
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
                .environment = {"ASSAY_CTEST_LISTS=" + write_ctest_lists(project, lists)},
                .folder = folder};
  if (!project.configuration.empty())
    how.arguments.insert(how.arguments.end(), {"-C", project.configuration});
  return how;
}

os::Spawn delegated_ctest(const Project& project) {
  // The roots also reach tests whose enable_testing() is below the top.
  return ctest_over(project, values_of(project.records, "ctest_root"),
                    project.state_dir + "/ctest/own-runs", CTestLists::delegated);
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

bool selects_nothing(const Project& project, const CTestCall& call, const std::string& folder) {
  if (!call.selecting_words) return false;
  // The project may give any test more labels than Assay knows of.
  const bool goes_by_name = call.is_selection_exact && !call.selection.uses_labels();
  if (call.is_selection_exact && takes_a_listed_test(project, call.selection, folder)) return false;
  if (goes_by_name && !project.has_foreign_tests) return true;

  const os::TemporaryFolder apart(sandbox_root());
  const auto repeat_call = [&](const std::string& root, const std::vector<std::string>& more) {
    const CTestLists lists = goes_by_name ? CTestLists::delegated : CTestLists::all;
    os::Spawn how = ctest_over(project, {root}, apart.path(), lists);
    for (const std::string& word : *call.selecting_words) {
      const std::string& option = how.arguments.back();
      const bool is_file =
          (option == "-I" || option == "--tests-information" || option.ends_with("-from-file")) &&
          os::exists(word);
      how.arguments.push_back(is_file ? os::absolute_path(word, folder) : word);
    }
    // A preset may name other files to write, and may ask for silence.
    const std::string log = apart.path() + "/log";
    how.arguments.insert(how.arguments.end(), {"--test-dir", apart.path(), "-O", log,
                                               "--output-junit", apart.path() + "/junit.xml"});
    how.arguments.insert(how.arguments.end(), more.begin(), more.end());
    // Presets are looked for where ctest was typed, which it has left by now.
    for (const std::string& typed_in : {project.source_dir, os::get_variable("PWD").value_or("")}) {
      if (!os::exists(typed_in)) continue;
      how.folder = typed_in;
      if (os::run_capturing(how).status.succeeded())
        return os::read_file_if_present(log).value_or("");
    }
    return std::string();
  };
  static const Pattern enabled_test(R"((?m)^ *Test +#\d+: .*+(?<! \(Disabled\))$)");
  const std::string listing = repeat_call(folder, {"-N"});
  if (listing.find("Total Tests: ") == std::string::npos || enabled_test.matches(listing))
    return false;
  // A preset may have its own rule for no tests, which shows in a folder that has none.
  os::publish_file(apart.path() + "/none/CTestTestfile.cmake", "");
  return repeat_call(apart.path() + "/none", {}).find("No tests were found") != std::string::npos;
}

void list_delegated_tests(Project& project, bool with_foreign) {
  std::map<std::string_view, TestCase*> own;
  for (ListedSuite& listed : project.suites) {
    if (!needs_ctest(listed.suite)) continue;
    for (TestCase& test : listed.tests) own[test.name] = &test;
  }
  with_foreign = with_foreign && project.has_foreign_tests;
  if (project.ctest.empty() || (own.empty() && !with_foreign)) return;

  ListedSuite foreign;
  foreign.suite.id = "=ctest";
  foreign.suite.kind = foreign.suite.module = "ctest";
  foreign.suite.state_dir = project.state_dir;
  foreign.suite.build_dir = project.build_dir;
  int number = 0;
  for (CTestTest& test : list_with_ctest(delegated_ctest(project))) {
    TestCase* known = nullptr;
    if (auto found = own.extract(test.name)) {
      known = found.mapped();
    } else {
      known = &foreign.tests.emplace_back(
          TestCase{.name = test.name, .own_name = test.name, .command = std::move(test.command)});
      for (const char* name :
           {"WORKING_DIRECTORY", "ENVIRONMENT", "REQUIRED_FILES", "SKIP_RETURN_CODE"}) {
        for (std::string& item : test.property(name))
          known->settings.push_back({name, std::move(item)});
      }
    }
    known->ctest_number = ++number;
    known->disabled |= !test.property("DISABLED").empty();
    known->labels = test.property("LABELS");
  }
  if (with_foreign && !foreign.tests.empty()) project.suites.push_back(std::move(foreign));
}

}  // namespace assay::detail
