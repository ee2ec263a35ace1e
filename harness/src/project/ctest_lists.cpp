#include "ctest_lists.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "../scale/inputs.hpp"
#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/supervisor/ctest_entry.hpp"
#include "assay/system/files.hpp"
#include "assay/system/folder.hpp"
#include "assay/system/process_tree.hpp"
#include "cmake_text.hpp"
#include "ctest_properties.hpp"

namespace assay::detail {
namespace {

/// The properties that all of a suite's tests have.
std::string shared_properties(const Suite& suite) {
  std::vector<std::string> words = {"LABELS", cmake_list(labels_of(suite))};
  const auto add = [&](const std::string& name, const std::string& value) {
    if (!value.empty()) words.insert(words.end(), {name, value});
  };
  add("WORKING_DIRECTORY", suite.working_directory);
  add("ENVIRONMENT", cmake_list(suite.environment));
  add("RESOURCE_LOCK", cmake_list(suite.resource_locks));
  // CTest's own limit is a SIGKILL, which would leave no outcome. This turns its default off.
  if (suite.timeout) add("TIMEOUT", "0");
  add("SKIP_REGULAR_EXPRESSION", fmt::format("{}\n({}\n[^\n]*\n)?$", skip_marker, outcome_marker));
  for (const Record& property : suite.properties) add(property.key, property.value);
  return cmake_arguments(words);
}

std::string own_properties(const TestCase& test, const std::string& shared) {
  std::string call =
      fmt::format("set_tests_properties({} PROPERTIES{}{}", cmake_argument(test.name), shared,
                  test.disabled ? " DISABLED TRUE" : "");
  if (!test.file.empty()) {
    call += cmake_arguments({"DEF_SOURCE_LINE", fmt::format("{}:{}", test.file, test.line),
                             "_BACKTRACE_TRIPLES",
                             cmake_list({test.file, std::to_string(test.line), "TEST"})});
  }
  return call + ")\n";
}

/// A fixture runs though no pattern names it, and a group costs little.
bool is_never_bare(const Project& project, const Suite& suite) {
  return needs_ctest(suite) || is_grouped(project, suite);
}

std::string test_for_each_case(const ListedSuite& listed, bool bare) {
  const Suite& suite = listed.suite;
  const std::string properties = shared_properties(suite);
  const std::string launcher = cmake_arguments(suite.values("launcher"));
  std::string script;
  std::vector<std::string> names;
  for (const TestCase& test : listed.tests) {
    script += fmt::format("add_test({}{}{})\n", cmake_argument(test.name), launcher,
                          cmake_arguments(ctest_command(suite, test)));
    // Even a list of names marks the disabled ones.
    if (!bare || test.disabled) script += own_properties(test, properties);
    names.push_back(test.name);
  }
  if (const std::string variable = suite.value("test_list"); !variable.empty()) {
    script += fmt::format("set({})\n", cmake_arguments({variable, cmake_list(std::move(names))}));
  }
  return script;
}

std::string test_for_executable(const Project& project, const ListedSuite& listed) {
  // A large suite takes all of ctest's jobs; small ones run side by side.
  constexpr std::size_t large = 32;
  const std::string_view jobs = listed.tests.size() >= large ? "${_assay_jobs}" : "1";
  const Suite& suite = listed.suite;
  const std::string name = cmake_argument(suite.id);
  const std::string command =
      cmake_arguments({os::own_executable(), "run", "--no-build", "-B", project.build_dir, "-C",
                       project.configuration, "--suite", declaration_name(suite), "--for-ctest"});
  // Each case has its own limit, and CTest's default one is too short for all of them together.
  return fmt::format(
      "add_test({}{} -j {})\nset_tests_properties({} PROPERTIES PROCESSORS {}{}{})\n", name,
      command, jobs, name, jobs, suite.has_default_timeout ? " TIMEOUT 0" : "",
      shared_properties(suite));
}

/// By folder, the properties that the bare lists lack for the tests that -R names. Nothing when
/// those are so many that the whole lists are quicker.
std::optional<std::map<std::string, std::string>> wanted_properties(const Project& project,
                                                                    const CTestCall& call) {
  if (call.only_names) return std::map<std::string, std::string>();
  if (call.selection.name_pattern().empty()) return std::nullopt;
  std::size_t total = 0;
  for (const ListedSuite& listed : project.suites) total += listed.tests.size();
  std::map<std::string, std::string> scripts;
  std::size_t wanted = 0;
  for (const ListedSuite& listed : project.suites) {
    if (is_never_bare(project, listed.suite)) continue;
    for (const TestCase& test : listed.tests) {
      if (test.disabled || !call.selection.names(test.name)) continue;
      if (++wanted > total / 2) return std::nullopt;
      scripts[listed.suite.value("folder_key")] +=
          own_properties(test, shared_properties(listed.suite));
    }
  }
  return scripts;
}

}  // namespace

std::vector<std::string> ctest_command(const Suite& suite, const TestCase& test) {
  std::vector<std::string> command;
  if (!test.command.empty()) {
    command = {os::own_executable(),  "supervise", "--suite", suite.file,
               "--name=" + test.name, "--file",    test.file, "--"};
    command.insert(command.end(), test.command.begin(), test.command.end());
    return command;
  }
  command = {suite.executable, "--assay_test=" + test.own_name};
  if (test.name != test.own_name) command.push_back("--assay_name=" + test.name);
  if (suite.file != suite.executable + ".assay") command.push_back("--assay_suite=" + suite.file);
  command.insert(command.end(), suite.extra_args.begin(), suite.extra_args.end());
  return command;
}

bool is_grouped(const Project& project, const Suite& suite) {
  return project.groups_tests && !suite.executable.empty() && !needs_ctest(suite);
}

std::string ctest_lists_path(const Project& project, CTestLists lists) {
  constexpr std::array names = {"all", "bare", "delegated"};
  return fmt::format("{}/ctest/{}", project.state_dir, names[static_cast<std::size_t>(lists)]);
}

void write_ctest_lists(const Project& project) {
  const std::string folder = project.state_dir + "/ctest";
  std::string key = project.groups_tests ? "grouped\n" : "";
  for (const ListedSuite& listed : project.suites) {
    if (!is_foreign(listed.suite)) key += fmt::format("{} {}\n", listed.suite.id, listed.key);
  }
  if (os::read_file_if_present(folder + "/key") == key) return;

  std::map<std::string, std::string> scripts;
  for (const ListedSuite& listed : project.suites) {
    const Suite& suite = listed.suite;
    if (listed.tests.empty() || is_foreign(suite)) continue;
    const auto add = [&](CTestLists lists, const std::string& script) {
      scripts[fmt::format("{}-{}.cmake", ctest_lists_path(project, lists),
                          suite.value("folder_key"))] += script;
    };
    const std::string whole = is_grouped(project, suite) ? test_for_executable(project, listed)
                                                         : test_for_each_case(listed, false);
    add(CTestLists::all, whole);
    add(CTestLists::bare, is_never_bare(project, suite) ? whole : test_for_each_case(listed, true));
    if (needs_ctest(suite)) add(CTestLists::delegated, whole);
  }
  os::remove_file(folder + "/key");
  for (const std::string& name : os::list_folder(folder)) {
    const std::string path = fmt::format("{}/{}", folder, name);
    if (name.ends_with(".cmake") && !scripts.contains(path)) os::remove_file(path);
  }
  for (const auto& [path, script] : scripts) os::publish_file(path, script);
  os::publish_file(folder + "/key", key);
}

std::string choose_ctest_lists(const Project& project, const CTestCall& call) {
  const auto set = [](const std::string& property, const std::string& value) {
    return fmt::format("set_property(GLOBAL PROPERTY {} {})\n", property, cmake_argument(value));
  };
  const auto wanted = wanted_properties(project, call);
  std::string code =
      set("_ASSAY_LISTS", ctest_lists_path(project, wanted ? CTestLists::bare : CTestLists::all));
  code += set("_ASSAY_JOBS", std::to_string(call.jobs));
  if (!wanted) return code;
  for (const auto& [folder, script] : *wanted) code += set("_ASSAY_WANTED_" + folder, script);
  return code;
}

bool takes_a_listed_test(const Project& project, const CTestSelection& selection,
                         const std::string& folder) {
  return std::ranges::any_of(project.suites, [&](const ListedSuite& listed) {
    const std::vector<std::string> labels = labels_of(listed.suite);
    const bool grouped = is_grouped(project, listed.suite);
    const auto is_taken = [&](const TestCase& test) {
      return grouped ? selection.takes(listed.suite.id, labels)
                     : !test.disabled && selection.takes(test.name, labels);
    };
    return std::ranges::any_of(listed.tests, is_taken) &&
           is_within(os::real_path(listed.suite.binary_dir), folder);
  });
}

}  // namespace assay::detail
