#include "ctest_lists.hpp"

#include <map>

#include "assay/base/format.hpp"
#include "assay/base/pattern.hpp"
#include "assay/base/text.hpp"
#include "assay/supervisor/ctest_entry.hpp"
#include "assay/system/files.hpp"
#include "assay/system/folder.hpp"
#include "assay/system/process_tree.hpp"
#include "ctest_properties.hpp"
#include "discovery.hpp"

namespace assay::detail {
namespace {

std::string cmake_arguments(const std::vector<std::string>& words) {
  std::string text;
  for (const std::string& word : words) text.append(" ").append(cmake_argument(word));
  return text;
}

std::string cmake_list(std::vector<std::string> items) {
  for (std::string& item : items) item = replace_all(item, ";", "\\;");
  return join(items, ";");
}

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

std::string test_for_each_case(const ListedSuite& listed) {
  const std::string properties = shared_properties(listed.suite);
  // Each set_tests_properties searches all the tests, which an IDE that runs one would wait for.
  // A test that needs CTest may be run though it is not wanted, as a fixture is.
  const bool only_if_wanted = !needs_ctest(listed.suite);
  std::string script;
  std::vector<std::string> names;
  for (const TestCase& test : listed.tests) {
    const std::string name = cmake_argument(test.name);
    script +=
        fmt::format("add_test({}{})\n", name, cmake_arguments(ctest_command(listed.suite, test)));
    if (only_if_wanted) script += fmt::format("if({} MATCHES \"${{_assay_wanted}}\")\n", name);
    script += fmt::format("set_tests_properties({} PROPERTIES{}{}", name, properties,
                          test.disabled ? " DISABLED TRUE" : "");
    if (!test.file.empty()) {
      script += cmake_arguments({"DEF_SOURCE_LINE", fmt::format("{}:{}", test.file, test.line),
                                 "_BACKTRACE_TRIPLES",
                                 cmake_list({test.file, std::to_string(test.line), "TEST"})});
    }
    script += only_if_wanted ? ")\nendif()\n" : ")\n";
    names.push_back(test.name);
  }
  if (const std::string variable = listed.suite.value("test_list"); !variable.empty()) {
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
                       project.configuration, "--suite", suite.id, "--for-ctest"});
  // Each case has its own limit, and CTest's default one is too short for all of them together.
  return fmt::format(
      "add_test({}{} -j {})\nset_tests_properties({} PROPERTIES PROCESSORS {}{}{})\n", name,
      command, jobs, name, jobs, suite.has_default_timeout ? " TIMEOUT 0" : "",
      shared_properties(suite));
}

}  // namespace

std::string cmake_argument(std::string_view text) {
  std::string fence = "=";
  while (text.find("]" + fence) != std::string_view::npos) fence += '=';
  // CMake drops a line end that follows the opening bracket.
  return fmt::format("[{0}[{1}{2}]{0}]", fence, text.starts_with('\n') ? "\n" : "", text);
}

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

std::string wanted_by_ctest(const std::vector<std::string>& words) {
  // Only options that are known never to add a test to those of -R.
  static const Pattern flag(
      "-(N|Q|V|VV|j[0-9]+)|--(output-on-failure|verbose|extra-verbose|progress|quiet|"
      "no-compress-output|stop-on-failure|force-new-ctest-process|no-tests=.*|show-only(=.*)?)",
      Pattern::Extent::whole);
  static const Pattern with_value(
      "-([CELTj]|LE)|--(build-config|test-dir|parallel|timeout|repeat|output-junit|test-action)",
      Pattern::Extent::whole);
  static const Pattern plain_value("[ -,.-~][ -~]*", Pattern::Extent::whole);
  constexpr const char* all = "^";
  std::vector<std::string> patterns;
  for (std::size_t i = 1; i < words.size(); ++i) {
    if (flag.matches(words[i])) continue;
    const bool is_pattern = words[i] == "-R" || words[i] == "--tests-regex";
    if (!is_pattern && !with_value.matches(words[i])) return all;
    if (++i == words.size() || !plain_value.matches(words[i])) return all;
    if (is_pattern) patterns.push_back(words[i]);
  }
  return patterns.size() == 1 ? patterns[0] : all;
}

void write_ctest_lists(const Project& project) {
  const std::string folder = project.state_dir + "/ctest";
  const bool grouped = value_of(project.records, "grouping") == "executable";
  std::string key = grouped ? "grouped\n" : "";
  for (const ListedSuite& listed : project.suites) {
    if (!listed.suite.file.empty())
      key += fmt::format("{} {}\n", listed.suite.id, listing_key(listed.suite));
  }
  if (os::read_file_if_present(folder + "/key") == key) return;

  std::map<std::string, std::string> scripts;
  for (const ListedSuite& listed : project.suites) {
    if (listed.tests.empty() || listed.suite.file.empty()) continue;
    const std::string ending = fmt::format("-{}.cmake", listed.suite.value("folder_key"));
    const bool delegated = needs_ctest(listed.suite);
    const bool as_one = grouped && !delegated && !listed.suite.executable.empty();
    const std::string script =
        as_one ? test_for_executable(project, listed) : test_for_each_case(listed);
    scripts["all" + ending] += script;
    if (delegated) scripts["delegated" + ending] += script;
  }
  os::remove_file(folder + "/key");
  for (const std::string& name : os::list_folder(folder)) {
    if (name.ends_with(".cmake") && !scripts.contains(name))
      os::remove_file(fmt::format("{}/{}", folder, name));
  }
  for (const auto& [name, script] : scripts)
    os::publish_file(fmt::format("{}/{}", folder, name), script);
  os::publish_file(folder + "/key", key);
}

}  // namespace assay::detail
