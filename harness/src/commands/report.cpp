// assay report: shows the outcomes that the tests last left, whoever ran them.
#include <memory>

#include "../run/some_tests.hpp"
#include "assay/harness/reporting.hpp"
#include "assay/harness/run.hpp"

namespace assay::detail {

Subcommand report_command() {
  struct Given {
    ProjectOptions project;
    Filters filters;
    ReportOptions report;
  };
  const auto given = std::make_shared<Given>();
  Subcommand command = {
      .name = "report",
      .summary = "Show the last outcomes, from ctest or from assay run, and run nothing",
      .options = {},
      .examples = {"assay report -B build", "assay report -B build --html report.html"},
      .run = [given] {
        given->project.no_build = given->project.allow_unbuilt = given->project.with_foreign_tests =
            true;
        const Project project = open_project(given->project);
        const std::vector<SelectedTest> tests = select_some_tests(project, given->filters);
        const RunReport report = last_outcomes(project, tests);
        return publish(report, given->report);
      }};
  add_options(command.options, given->project);
  add_options(command.options, given->filters);
  add_options(command.options, given->report);
  return command;
}

}  // namespace assay::detail
