#include "foreign.hpp"

#include <algorithm>
#include <unordered_map>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/supervisor/sandbox.hpp"
#include "assay/system/files.hpp"
#include "cmake_text.hpp"
#include "ctest_custom.hpp"
#include "ctest_properties.hpp"
#include "kept_answer.hpp"

namespace assay::detail {
namespace {

/// Whether a line of a CTestTestfile.cmake is known to add no test and to change none.
bool is_idle_line(std::string_view line) {
  return line.empty() || line.starts_with('#') || line.starts_with("subdirs(") ||
         line.starts_with("set_directory_properties(") ||
         line.ends_with("/.assay-tests.cmake\")") || line.ends_with("/scripts/Guard.cmake\")");
}

ListedSuite foreign_suite(const Project& project, std::size_t number) {
  ListedSuite listed;
  listed.suite.id = number == 1 ? "=ctest" : fmt::format("=ctest={}", number);
  listed.suite.kind = listed.suite.module = "ctest";
  listed.suite.state_dir = project.state_dir;
  listed.suite.build_dir = project.build_dir;
  return listed;
}

TestCase case_of(CTestTest test) {
  TestCase found{.name = test.name,
                 .own_name = std::move(test.name),
                 .disabled = is_on(value_of(test.properties, "DISABLED")),
                 .command = std::move(test.command),
                 .properties = std::move(test.properties)};
  const std::string place = value_of(found.properties, "DEF_SOURCE_LINE");
  if (const std::size_t colon = place.rfind(':'); colon != std::string::npos) {
    found.file = place.substr(0, colon);
    found.line = static_cast<int>(parse_unsigned(place.substr(colon + 1)).value_or(0));
  }
  return found;
}

}  // namespace

void look_for_foreign_tests(Project& project) {
  if (project.is_pack()) return;
  project.has_foreign_tests = project.has_scripts = false;
  for (const std::string& folder : values_of(project.records, "ctest_folder")) {
    const std::string text = os::read_file_if_present(folder + "/CTestTestfile.cmake").value_or("");
    // CMake writes the scripts before the tests.
    for (std::string_view rest = text; !rest.empty();) {
      const std::string_view line = rest.substr(0, rest.find('\n'));
      rest.remove_prefix(std::min(line.size() + 1, rest.size()));
      if (is_idle_line(line)) continue;
      project.has_foreign_tests = true;
      project.has_scripts = project.has_scripts || line.starts_with("include(");
      if (!line.starts_with("set(")) break;
    }
  }
}

os::Spawn ctest_over(const Project& project, const std::vector<std::string>& roots,
                     const std::string& folder, CTestLists lists, const std::string& before,
                     const std::string& after) {
  std::string script = before;
  for (const std::string& root : roots)
    script += fmt::format("subdirs({})\n", cmake_argument(root));
  os::publish_file(folder + "/CTestTestfile.cmake", script + after);
  os::publish_file(folder + "/CTestCustom.cmake", include_ctest_custom(project));

  os::Spawn how{.arguments = {project.ctest},
                .environment = {"ASSAY_CTEST_LISTS=" + write_ctest_lists(project, lists)},
                .folder = folder};
  if (!project.configuration.empty())
    how.arguments.insert(how.arguments.end(), {"-C", project.configuration});
  return how;
}

std::vector<std::string> ctest_roots(const Project& project) {
  return values_of(project.records, "ctest_root");
}

std::string key_of_ctest_call(const Project& project) {
  std::uint64_t names = 0;
  for (const ListedSuite& listed : project.suites) {
    const Suite& suite = listed.suite;
    if (is_foreign(suite)) continue;
    names = chain_hash(names, quick_hash(suite.id + suite.binary_dir + suite.value("test_list")));
    for (const TestCase& test : listed.tests) names = chain_hash(names, quick_hash(test.name));
  }
  return fmt::format("{} {} {} {} {} {}", project.ctest, project.configuration,
                     project.groups_tests, join(ctest_roots(project), " "),
                     include_ctest_custom(project), names);
}

std::vector<CTestTest> ask_for_foreign_tests(const Project& project) {
  const auto ask = [&](Inquiry& inquiry) {
    os::Spawn how = ctest_over(project, ctest_roots(project), inquiry.folder(), CTestLists::names);
    how.arguments.emplace_back(json_listing_option);
    return parse_ctest_listing(inquiry.run(how, "ctest cannot list the project's tests"));
  };
  return kept_answer<std::vector<CTestTest>>(project.state_dir + "/ctest/tests",
                                             key_of_ctest_call(project), ask);
}

void add_foreign_suites(Project& project, std::vector<CTestTest> tests) {
  const std::size_t first = project.suites.size();
  // An outcome is kept by its test's suite and name.
  std::unordered_map<std::uint64_t, std::size_t> namesakes(tests.size());
  for (CTestTest& test : tests) {
    const std::size_t earlier = namesakes[quick_hash(test.name)]++;
    if (first + earlier == project.suites.size()) {
      project.suites.push_back(foreign_suite(project, earlier + 1));
      if (earlier == 0) project.suites.back().tests.reserve(tests.size());
    }
    project.suites[first + earlier].tests.push_back(case_of(std::move(test)));
  }
}

std::vector<std::string> ask_for_command(const Project& project, const std::string& name) {
  if (project.is_pack()) return {};
  const os::TemporaryFolder apart(sandbox_root());
  os::Spawn how = ctest_over(project, ctest_roots(project), apart.path(), CTestLists::names);
  how.arguments.insert(how.arguments.end(), {"-R", "^" + Pattern::escape(name) + "$"});
  const std::vector<CTestTest> tests = list_with_ctest(std::move(how));
  const auto is_it = [&](const CTestTest& test) { return test.name == name; };
  // Of two with one name, the other's command must not run in its place.
  if (std::ranges::count_if(tests, is_it) != 1) return {};
  return std::ranges::find_if(tests, is_it)->command;
}

}  // namespace assay::detail
