#include "ctest_lists.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "../scale/inputs.hpp"
#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/supervisor/ctest_entry.hpp"
#include "assay/system/files.hpp"
#include "assay/system/process_tree.hpp"
#include "cmake_text.hpp"
#include "ctest_properties.hpp"
#include "script_store.hpp"

namespace assay::detail {
namespace {

/// The properties that CTest is to give a test of the suite, other than labels.
std::vector<Record> properties_for_ctest(const Suite& suite) {
  std::vector<Record> properties;
  const auto add = [&](const std::string& name, const std::string& value) {
    if (!value.empty()) properties.push_back({name, value});
  };
  if (suite.working_directory != suite.binary_dir)
    add("WORKING_DIRECTORY", suite.working_directory);
  for (const std::string& entry : suite.environment) add("ENVIRONMENT", cmake_list({entry}));
  if (!suite.property("ENVIRONMENT_MODIFICATION").empty() || !suite.value("is_scripted").empty())
    add("ENVIRONMENT", fmt::format("{}=1", environment_mark));
  add("RESOURCE_LOCK", cmake_list(suite.resource_locks));
  // CTest's own limit is a SIGKILL, which would leave no outcome. This turns its default off.
  if (suite.timeout) add("TIMEOUT", "0");
  add("SKIP_REGULAR_EXPRESSION", fmt::format("{}\n({}\n[^\n]*\n)?$", skip_marker, outcome_marker));
  for (const auto& [name, value] : suite.properties) {
    if (name != "TIMEOUT_AFTER_MATCH") add(name, value);
  }
  return properties;
}

std::string shared_properties(const Suite& suite) {
  std::string words;
  for (const auto& [name, value] : properties_for_ctest(suite))
    words += cmake_arguments({name, value});
  return words;
}

std::string labels_property(const Suite& suite) {
  return " LABELS " + cmake_argument(cmake_list(labels_of(suite)));
}

/// Before 3.30, CTest shows no property that it does not know.
bool shows_any_property(const Project& project) {
  return is_on(value_of(project.records, "ctest_shows_any_property"));
}

/// The call that gives one test of a suite its properties.
class PropertyCall {
 public:
  PropertyCall(const Project& project, std::string shared, bool with_place)
      : shared_(std::move(shared)),
        with_place_(with_place),
        with_source_line_(with_place && shows_any_property(project)) {}

  std::string operator()(const TestCase& test) const {
    std::string call =
        fmt::format("set_tests_properties({} PROPERTIES{}{}", cmake_argument(test.name), shared_,
                    test.disabled ? " DISABLED TRUE" : "");
    if (with_source_line_ && !test.file.empty())
      call += " DEF_SOURCE_LINE " + cmake_argument(fmt::format("{}:{}", test.file, test.line));
    if (with_place_ && !test.file.empty()) {
      call += " _BACKTRACE_TRIPLES " +
              cmake_argument(cmake_list({test.file, std::to_string(test.line), "TEST"}));
    }
    return call + ")\n";
  }

 private:
  std::string shared_;
  bool with_place_;
  bool with_source_line_;
};

/// One call labels all the tests so far that run in the folder. That must be just this suite's, and
/// pays only for a large one.
bool may_label_by_folder(const Project& project, const ListedSuite& listed) {
  constexpr std::size_t large = 500;
  const std::string& folder = listed.suite.binary_dir;
  const auto runs_there = [&](const ListedSuite& other) {
    const Suite& suite = other.suite;
    return (suite.working_directory.empty() ? suite.binary_dir : suite.working_directory) == folder;
  };
  const auto may_come_before = [&](const ListedSuite& other) {
    return runs_there(other) && (other.suite.binary_dir != folder || &other < &listed);
  };
  return listed.tests.size() >= large && runs_there(listed) &&
         (folder == project.build_dir || !project.has_foreign_tests) &&
         std::ranges::none_of(project.suites, may_come_before);
}

/// A fixture runs though no pattern names it, and a group costs little.
bool is_never_bare(const Project& project, const Suite& suite) {
  return has_case_properties(suite) || is_grouped(project, suite);
}

std::string test_list_of(const ListedSuite& listed) {
  const std::string variable = listed.suite.value("test_list");
  if (variable.empty()) return {};
  std::vector<std::string> names;
  names.reserve(listed.tests.size());
  for (const TestCase& test : listed.tests) names.push_back(test.name);
  return fmt::format("set({})\n", cmake_arguments({variable, cmake_list(std::move(names))}));
}

/// `assay supervise` stands outside a launcher, and judges what comes of it.
std::vector<std::string> launched_command(const Suite& suite, const TestCase& test,
                                          const std::vector<std::string>& launcher) {
  std::vector<std::string> command = ctest_command(suite, test);
  if (launcher.empty()) return command;
  command.insert(command.begin(), launcher.begin(), launcher.end());
  TestCase outside = test;
  outside.command = std::move(command);
  return ctest_command(suite, outside);
}

std::string test_for_each_case(const Project& project, const ListedSuite& listed,
                               CTestLists lists) {
  const Suite& suite = listed.suite;
  const bool bare = lists == CTestLists::bare && !is_never_bare(project, suite);
  const bool by_folder = !bare && may_label_by_folder(project, listed);
  const PropertyCall properties(
      project, (by_folder ? "" : labels_property(suite)) + shared_properties(suite),
      lists == CTestLists::placed || lists == CTestLists::bare);
  const std::vector<std::string> launcher = suite.values("launcher");
  std::string script;
  for (const TestCase& test : listed.tests) {
    script += fmt::format("add_test({}{})\n", cmake_argument(test.name),
                          cmake_arguments(launched_command(suite, test, launcher)));
    // Even a list of names marks the disabled ones.
    if (!bare || test.disabled) script += properties(test);
  }
  if (by_folder)
    script += fmt::format("set_directory_properties(PROPERTIES{})\n", labels_property(suite));
  return script + test_list_of(listed);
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
      "add_test({}{} -j {})\nset_tests_properties({} PROPERTIES PROCESSORS {}{}{})\n{}", name,
      command, jobs, name, jobs, suite.has_default_timeout ? " TIMEOUT 0" : "",
      labels_property(suite) + shared_properties(suite),
      project.has_scripts ? test_list_of(listed) : "");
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
          PropertyCall(project, labels_property(listed.suite) + shared_properties(listed.suite),
                       call.only_lists)(test);
    }
  }
  return scripts;
}

}  // namespace

std::vector<std::string> ctest_command(const Suite& suite, const TestCase& test) {
  std::vector<Record> scripted = test.properties;
  std::erase_if(scripted, is_for_scheduler);
  const std::string file = variant_file(suite, scripted);
  std::vector<std::string> command;
  if (!test.command.empty()) {
    command = {os::own_executable(),  "supervise", "--suite", file,
               "--name=" + test.name, "--file",    test.file, "--"};
    command.insert(command.end(), test.command.begin(), test.command.end());
    return command;
  }
  if (suite.is_cross_built && suite.values("launcher").empty()) {
    return {os::own_executable(),     "supervise", "--suite", file, "--name=" + test.name,
            "--test=" + test.own_name};
  }
  command = suite.command_with({"--assay_test=" + test.own_name});
  if (test.name != test.own_name) command.push_back("--assay_name=" + test.name);
  if (file != suite.executable + ".assay") command.push_back("--assay_suite=" + file);
  command.insert(command.end(), suite.extra_args.begin(), suite.extra_args.end());
  return command;
}

CTestTest as_ctest_has_it(const Suite& suite, const TestCase& test) {
  CTestTest seen{test.name,
                 launched_command(suite, test, suite.values("launcher")),
                 {{"WORKING_DIRECTORY", suite.binary_dir}}};
  std::ranges::move(properties_for_ctest(suite), std::back_inserter(seen.properties));
  std::ranges::copy(test.properties, std::back_inserter(seen.properties));
  return seen;
}

bool is_grouped(const Project& project, const Suite& suite) {
  return project.groups_tests && !suite.executable.empty() && !has_case_properties(suite);
}

std::string write_ctest_lists(const Project& project, CTestLists lists) {
  constexpr std::array names = {"all", "placed", "bare", "names"};
  const ScriptStore store(
      fmt::format("{}/ctest/{}", project.state_dir, names[static_cast<std::size_t>(lists)]));
  std::string key = fmt::format("{} {} {} {}\n", project.groups_tests,
                                project.has_foreign_tests + project.has_scripts,
                                shows_any_property(project), os::own_executable());
  for (const ListedSuite& listed : project.suites) {
    if (!is_foreign(listed.suite)) key += fmt::format("{} {}\n", listed.suite.id, listed.key);
  }
  // Making them is what mends a damaged file of a script's properties.
  const bool has_variants = std::ranges::any_of(project.suites, [](const ListedSuite& listed) {
    return !listed.suite.value("is_scripted").empty();
  });
  if (auto index = has_variants ? std::nullopt : store.find(key)) return std::move(*index);

  std::map<std::string, std::string> scripts;
  for (const ListedSuite& listed : project.suites) {
    const Suite& suite = listed.suite;
    if (listed.tests.empty() || is_foreign(suite)) continue;
    scripts["_ASSAY_LIST_" + suite.value("folder_key")] +=
        lists == CTestLists::names   ? test_list_of(listed)
        : is_grouped(project, suite) ? test_for_executable(project, listed)
                                     : test_for_each_case(project, listed, lists);
  }
  return store.keep(key, scripts);
}

std::string choose_ctest_lists(const Project& project, const CTestCall& call) {
  const auto set = [](const std::string& property, const std::string& value) {
    return fmt::format("set_property(GLOBAL PROPERTY {} {})\n", property, cmake_argument(value));
  };
  const auto wanted = wanted_properties(project, call);
  const CTestLists whole = call.only_lists ? CTestLists::placed : CTestLists::all;
  std::string code =
      fmt::format("include({})\n",
                  cmake_argument(write_ctest_lists(project, wanted ? CTestLists::bare : whole)));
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
