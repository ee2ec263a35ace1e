// assay run: builds the tests, runs them, and reports.
#include "assay/harness/run.hpp"

#include <algorithm>
#include <memory>

#include "../run/debug.hpp"
#include "../run/selection.hpp"
#include "../scale/spread.hpp"
#include "assay/base/format.hpp"
#include "assay/harness/reporting.hpp"
#include "assay/supervisor/ctest_entry.hpp"
#include "assay/system/descriptor.hpp"
#include "assay/system/environment.hpp"

namespace assay::detail {
namespace {

struct RunCommandOptions {
  ProjectOptions project;
  Filters filters;
  RunOptions run;
  SpreadOptions spread;
  ReportOptions report;
  std::string debug;
  bool for_ctest = false;
};

ExitCode run_and_report(RunCommandOptions options) {
  options.project.with_foreign_tests = true;
  options.project.only_suite = options.filters.suite;
  options.run.output_to_errors = options.report.json;
  check_spread(options.spread, options.run);
  const Project project = open_project(options.project);
  if (!options.debug.empty()) {
    if (options.run.seed) os::set_variable("ASSAY_SEED", std::to_string(*options.run.seed));
    debug_test(project, options.debug);
  }
  std::vector<SelectedTest> tests = select_tests(project, options.filters);
  if (!options.spread.tests_file.empty())
    keep_named_tests(tests, project, options.spread.tests_file);
  const auto is_enabled = [](const SelectedTest& one) { return !one.test->disabled; };
  if (std::ranges::none_of(tests, is_enabled) && !options.for_ctest) {
    throw Error(tests.empty() ? "no test was selected" : "every selected test is disabled");
  }
  const auto progress = make_progress(options.report, !options.run.no_capture);
  const RunReport report =
      run_spread(project, tests, options.spread, options.run, options.filters.levels, *progress);
  if (succeeded(report) && !report.shard && chose_nothing_below(report, options.filters.levels)) {
    throw error("no row or subtest was selected by --run '{}'", options.filters.levels);
  }
  const ExitCode code = publish(report, options.report);
  const Totals totals(report.tests);
  if (options.for_ctest && code == ExitCode::success &&
      totals[Status::passed] + totals[Status::flaky] == 0) {
    os::write_all(os::standard_output, fmt::format("{}\n", skip_marker));
  }
  return code;
}

}  // namespace

Subcommand run_command() {
  const auto options = std::make_shared<RunCommandOptions>();
  Subcommand command = {.name = "run",
                        .summary = "Build the tests and run them, in parallel",
                        .options = {},
                        .examples = {"assay run -B build", "assay run -B build -R Parser -L unit",
                                     "assay run -B build --retries 2 --junit results.xml",
                                     "assay run -B build --shard 1/4 --json > shard1.json",
                                     "assay run -B build --run Math/Doubles/2",
                                     "assay run -B build --debug Parser.ReadsNumbers"},
                        .run = [options] { return run_and_report(*options); }};
  add_options(command.options, options->project);
  add_options(command.options, options->filters);
  add_options(command.options, options->run);
  add_options(command.options, options->spread);
  add_options(command.options, options->report);
  command.options.push_back({"--debug", "NAME", "Open this one test in gdb", &options->debug});
  command.options.push_back({"--for-ctest", "", "", &options->for_ctest});
  return command;
}

}  // namespace assay::detail
