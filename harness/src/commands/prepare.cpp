// assay prepare: what ctest calls before it reads the tests. It builds them, writes their lists,
// and prints the CMake code that cmake/scripts/CTest.cmake then runs.
#include <algorithm>
#include <memory>

#include "../project/build.hpp"
#include "../project/cmake_cache.hpp"
#include "../project/ctest_lists.hpp"
#include "../project/ctest_properties.hpp"
#include "../project/ctest_rerun.hpp"
#include "../project/ctest_results.hpp"
#include "../project/ctest_selection.hpp"
#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/supervisor/seed.hpp"
#include "assay/system/files.hpp"
#include "assay/system/process_tree.hpp"

namespace assay::detail {
namespace {

bool is_set(const char* variable) { return !os::get_variable(variable).value_or("").empty(); }

/// A ctest that started above this build folder has tests that Assay knows nothing of. It has its
/// log open where it started.
bool ctest_started_here() {
  const std::string logs = os::real_path("Testing/Temporary");
  return std::ranges::any_of(files_of_ctest(os::parent_id()), [&](const os::OpenFile& file) {
    return os::parent_path(file.path) == logs;
  });
}

/// A copy's test files name the folder that they were made in, so ctest would build and test that.
void refuse_copied_build(const Project& project) {
  const std::string original = os::real_path(project.build_dir);
  for (std::string folder = os::current_folder(); folder != original && !os::is_root(folder);
       folder = os::parent_path(folder)) {
    if (cache_entry(folder, "CMAKE_CACHEFILE_DIR") == project.build_dir)
      refuse_moved_build(project);
  }
}

/// By itself, ctest succeeds when it has run nothing.
void refuse_empty_selection(const Project& project, const CTestCall& call) {
  if (call.only_lists || call.has_rule_for_no_tests || is_set("CTEST_NO_TESTS_ACTION")) return;
  if (!ctest_started_here() || !selects_nothing(project, call, os::current_folder())) return;
  call_off_run(project, os::parent_id());
  const std::vector<std::string> words = call.selecting_words.value_or(std::vector<std::string>());
  throw error(
      "no test is selected{}{}, or only disabled ones. `ctest -N` lists the tests, and "
      "--no-tests=ignore allows none",
      words.empty() ? "" : " by ", shell_command(words));
}

ExitCode prepare_for_ctest(ProjectOptions options) {
  CTestCall call = parse_ctest_call(os::command_line_of(os::parent_id()));
  if (call.jobs == 0) {
    const auto level = parse_unsigned(os::get_variable("CTEST_PARALLEL_LEVEL").value_or(""));
    call.jobs = std::max<std::uint64_t>(level.value_or(1), 1);
  }
  options.for_ctest = true;
  // An IDE parses what a listing prints, and does not expect it to build.
  options.allow_unbuilt = call.only_lists;
  options.no_build |= call.only_lists;
  if (call.only_lists) options.purpose = Purpose::list;
  const Project unbuilt = find_project(options);
  refuse_copied_build(unbuilt);
  // First of all, since a run counts even if its build fails.
  if (!call.only_lists) note_run(unbuilt, call.selection.name_pattern(), os::parent_id());
  options.is_unwanted = [&](const Suite& suite) {
    return !call.selection.takes_labels(labels_of(suite));
  };
  const Project project = open_project(options);
  refuse_empty_selection(project, call);
  if (call.reruns_failed && ctest_started_here())
    renumber_failed_tests(project, os::current_folder());

  std::string code = choose_ctest_lists(project, call);
  if (call.checks_memory) code += "_assay_add_suppressions()\n";
  // One seed for the whole run, and for any test that it repeats.
  if (!is_set("ASSAY_SEED")) code += fmt::format("set(ENV{{ASSAY_SEED}} {})\n", pick_seed());
  os::write_all(os::standard_output, code);
  return ExitCode::success;
}

}  // namespace

Subcommand prepare_command() {
  const auto options = std::make_shared<ProjectOptions>();
  Subcommand command = {.name = "prepare",
                        .run = [options] { return prepare_for_ctest(*options); }};
  add_options(command.options, *options);
  return command;
}

}  // namespace assay::detail
