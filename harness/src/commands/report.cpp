// assay report: shows the outcomes that the tests last left, whoever ran them.
#include <memory>

#include "../change/outdated_passes.hpp"
#include "assay/harness/reporting.hpp"
#include "assay/harness/run.hpp"

namespace assay::detail {
namespace {

struct ReportCall {
  ProjectOptions project{.no_build = true,
                         .with_foreign_tests = true,
                         .allow_unbuilt = true,
                         .purpose = Purpose::report};
  Filters filters;
  ReportOptions report;
};

ExitCode show_last_outcomes(const ReportCall& call) {
  const Project project = open_project(call.project);
  const std::vector<SelectedTest> tests = select_some_tests(project, call.filters);
  RunReport report = last_outcomes(project, tests);
  retire_passes_of_changed_inputs(project, tests, report);
  record_input_contents(project, tests);
  return publish(report, call.report);
}

}  // namespace

Subcommand report_command() {
  const auto given = std::make_shared<ReportCall>();
  Subcommand command = {
      .name = "report",
      .summary = "Show the last outcomes, from ctest or from assay run, and run nothing",
      .examples = {"assay report -B build", "assay report -B build --html report.html"},
      .run = [given] { return show_last_outcomes(*given); }};
  add_options(command.options, given->project);
  add_options(command.options, given->filters);
  add_options(command.options, given->report);
  return command;
}

}  // namespace assay::detail
