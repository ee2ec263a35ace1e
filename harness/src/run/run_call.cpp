#include "run_call.hpp"

#include "../change/outdated_passes.hpp"
#include "../project/ctest_custom.hpp"
#include "../project/ctest_results.hpp"
#include "assay/base/format.hpp"
#include "assay/base/pattern.hpp"
#include "assay/supervisor/ctest_entry.hpp"
#include "assay/system/descriptor.hpp"
#include "assay/system/environment.hpp"
#include "assay/system/process_tree.hpp"
#include "debug.hpp"
#include "selection.hpp"
#include "stored_outcomes.hpp"

namespace assay::detail {
namespace {

/// Matches the name of every test that the filters may select.
std::string name_pattern(const Filters& filters) {
  if (filters.include.size() != 1) return {};
  const Pattern throws_if_malformed(filters.include[0]);
  return filters.include[0];
}

Project open_for_run(const RunCall& options) {
  try {
    // These name tests among all the project's, and a name depends on the other executables.
    if (options.spread.tests_file.empty() && options.spread.shard.empty() && options.debug.empty())
      return open_project(options.project, options.filters);
    return open_project(options.project);
  } catch (const BuildFailed&) {
    // A report must not go on showing the passes of the old executables. CTest's log tells of a
    // group.
    if (!options.for_ctest)
      note_run(find_project(options.project), name_pattern(options.filters), os::process_id());
    throw;
  }
}

std::vector<SelectedTest> choose_tests(const Project& project, const RunCall& options) {
  std::vector<SelectedTest> tests = select_tests(project, options.filters);
  if (!options.spread.tests_file.empty())
    keep_named_tests(tests, project, options.spread.tests_file);
  require_some(tests, options.filters);
  // To CTest, a group with nothing to run is a skipped test.
  if (!options.for_ctest) require_enabled(tests);
  return tests;
}

}  // namespace

void add_options(std::vector<Option>& options, RunCall& call) {
  add_options(options, call.project);
  add_options(options, call.filters);
  add_options(options, call.run);
  add_options(options, call.spread);
  add_options(options, call.report);
}

void check_call(const RunCall& options) {
  job_count(options.run);
  check_spread(options.spread, options.run);
  for (const std::string& input :
       {options.spread.times_file, options.spread.hosts_file, options.spread.tests_file}) {
    refuse_to_overwrite(input, options.report);
  }
}

ExitCode run_and_report(RunCall options) {
  options.project.with_foreign_tests = true;
  options.project.is_group = options.for_ctest;
  options.project.begins_steps = options.debug.empty();
  options.project.only_suite = options.filters.suite;
  options.run.output_to_errors = options.report.takes_standard_output();
  check_call(options);
  const Project project = open_for_run(options);
  if (!options.debug.empty()) {
    if (options.run.seed) os::set_variable("ASSAY_SEED", std::to_string(*options.run.seed));
    debug_test(project, options.debug);
  }
  std::vector<SelectedTest> tests;
  RunReport report;
  try {
    tests = choose_tests(project, options);
    const auto progress = make_progress(options.report, !options.run.no_capture);
    report =
        run_spread(project, tests, options.spread, options.run, options.filters.levels, *progress);
  } catch (const Error&) {
    run_step_after(project, report);
    throw;
  }
  run_step_after(project, report);
  retire_unrun_passes(project, tests, report);
  require_some_below(report, options.filters.levels);
  if (report.interrupted && options.report.is_watched) return ExitCode::failure;
  const ExitCode code = publish(report, options.report);
  if (!options.for_ctest && !report.interrupted) record_input_contents(project, tests);
  const Totals totals(report.tests);
  if (options.for_ctest && code == ExitCode::success &&
      totals[Status::passed] + totals[Status::flaky] == 0) {
    os::write_all(os::standard_output, fmt::format("{}\n", skip_marker));
  }
  return code;
}

}  // namespace assay::detail
