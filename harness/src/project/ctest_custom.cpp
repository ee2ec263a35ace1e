#include "ctest_custom.hpp"

#include <set>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/system/files.hpp"
#include "assay/system/process.hpp"
#include "cmake_text.hpp"
#include "ctest_lists.hpp"
#include "kept_answer.hpp"

namespace assay::detail {
namespace {

/// The first of these files of the build folder that is there, or empty.
std::string first_file_of(const Project& project, std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (std::string file = project.build_dir + name; os::exists(file)) return file;
  }
  return {};
}

std::string custom_file_of(const Project& project) {
  return first_file_of(project, {"/CTestCustom.cmake", "/CTestCustom.ctest"});
}

std::vector<Record> ask_about_custom_file(const Project& project) {
  const std::string custom = custom_file_of(project);
  if (custom.empty() || project.is_pack()) return {};
  const os::Spawn how{.arguments = {project.cmake, "-DCUSTOM=" + custom, "-P",
                                    value_of(project.records, "scripts_dir") + "/Custom.cmake"},
                      .folder = project.build_dir};
  return kept_answer<std::vector<Record>>(
      project.state_dir + "/ctest/custom", shell_command(how.arguments),
      [&](Inquiry& inquiry) { return parse_records(inquiry.run(how, "cannot read " + custom)); });
}

std::string default_timeout_of(const Project& project) {
  const std::string file =
      first_file_of(project, {"/CTestConfiguration.ini", "/DartConfiguration.tcl"});
  const std::string text = file.empty() ? "" : os::read_file(file);
  constexpr std::string_view key = "TimeOut:";
  std::string_view seconds;
  for (const std::string_view line : lines(text)) {
    if (line.starts_with(key)) seconds = trim(line.substr(key.size()));
  }
  return std::string(seconds);
}

/// As CTest takes a step's command apart. There is no shell.
std::vector<std::string> words_of_step(std::string_view command) {
  std::vector<std::string> words;
  while (!(command = trim(command)).empty()) {
    const bool is_quoted = command[0] == '"' || command[0] == '\'';
    const std::string ends = is_quoted ? std::string(1, command[0]) : " \t";
    std::string& word = words.emplace_back();
    std::size_t i = is_quoted ? 1 : 0;
    for (; i < command.size() && ends.find(command[i]) == std::string::npos; ++i) {
      if (command[i] == '\\' && i + 1 < command.size()) ++i;
      word += command[i];
    }
    command.remove_prefix(std::min(i + 1, command.size()));
  }
  return words;
}

/// Why the step has failed, or empty.
std::string run_step(const Project& project, std::string_view step) {
  for (const std::string& command : values_of(project.records, step)) {
    try {
      std::vector<std::string> words = words_of_step(command);
      if (words.empty()) continue;
      const os::ExitStatus status = os::spawn({.arguments = std::move(words),
                                               .folder = project.build_dir,
                                               .output = os::standard_errors})
                                        .wait();
      if (!status.succeeded()) throw Error("it ended with " + status.describe());
    } catch (const Error& failed) {
      return fmt::format("the CTEST_CUSTOM_{} command `{}` failed: {}", step, command,
                         failed.what());
    }
  }
  return {};
}

}  // namespace

std::string include_ctest_custom(const Project& project) {
  const std::string file = custom_file_of(project);
  if (file.empty()) return {};
  return fmt::format("include({})\nunset(CTEST_CUSTOM_PRE_TEST)\nunset(CTEST_CUSTOM_POST_TEST)\n",
                     cmake_argument(file));
}

void read_ctest_settings(Project& project, bool is_group) {
  for (Record& record : ask_about_custom_file(project)) {
    if (!is_group || record.key == "ignored_test") project.records.push_back(std::move(record));
  }
  if (std::string seconds = is_group ? "" : default_timeout_of(project); !seconds.empty())
    project.records.push_back({"default_timeout", std::move(seconds)});
}

void run_step_before(const Project& project) {
  if (const std::string why = run_step(project, "PRE_TEST"); !why.empty())
    throw BuildFailed(error("{}, so no test was run", why));
}

void run_step_after(const Project& project, RunReport& report) {
  std::string why = run_step(project, "POST_TEST");
  if (why.empty()) return;
  report.tests.push_back({.name = "CTEST_CUSTOM_POST_TEST", .module = "ctest", .kind = "ctest"});
  fail_outcome(report.tests.back(), std::move(why));
  ++report.added;
}

void disable_ignored_tests(Project& project) {
  const std::vector<std::string> names = values_of(project.records, "ignored_test");
  if (names.empty()) return;
  const std::set<std::string_view> ignored(names.begin(), names.end());
  for (ListedSuite& listed : project.suites) {
    const bool as_group = is_grouped(project, listed.suite) && ignored.contains(listed.suite.id);
    for (TestCase& test : listed.tests) test.disabled |= as_group || ignored.contains(test.name);
  }
}

}  // namespace assay::detail
