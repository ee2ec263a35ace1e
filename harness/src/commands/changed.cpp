// `assay changed`: the command of the `check-changed` target. It is not for use by hand, since it
// trusts the listings, which only that target brings up to date.
#include "../scale/changed.hpp"

#include <set>

#include "../report/console.hpp"
#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/harness/reporting.hpp"

namespace assay::detail {
namespace {

ExitCode run_changed(ProjectOptions options) {
  options.with_foreign_tests = true;
  const Project project = open_project(options);
  PassMemory memory(project);
  std::set<const ListedSuite*> changed;
  for (const ListedSuite& suite : project.suites) {
    if (!memory.is_unchanged(suite)) changed.insert(&suite);
  }

  std::vector<SelectedTest> tests = select_tests(project, {});
  const std::size_t left_out =
      std::erase_if(tests, [&](const SelectedTest& test) { return !changed.contains(test.suite); });
  const Console console(false);
  console.write(fmt::format("check-changed: left out {} of {}, unchanged since they passed\n",
                            counted(left_out, "test"),
                            counted(project.suites.size() - changed.size(), "executable")));
  if (tests.empty()) return ExitCode::success;

  for (const ListedSuite* suite : changed) memory.forget(*suite);
  bool was_disturbed = false;
  const auto on_reads = [&](const ListedSuite& suite, const AnswerInputs& reads) {
    memory.add_reads(suite, reads);
    was_disturbed = was_disturbed || reads.was_disturbed;
  };
  RunOptions watched;
  if (project.may_be_watched()) watched.on_reads = on_reads;
  RunReport report = run_tests(project, tests, watched, "", *make_progress({}, true));
  if (was_disturbed && !report.interrupted) {
    console.write("check-changed: a watched test cannot gain privileges, so they all run again\n");
    report = run_tests(project, tests, {}, "", *make_progress({}, true));
  }
  memory.remember(tests, report);
  return publish(report, {});
}

}  // namespace

Subcommand changed_command() {
  const auto project = std::make_shared<ProjectOptions>();
  std::vector<Option> options;
  add_options(options, *project);
  return {.name = "changed", .options = std::move(options), .run = [project] {
            return run_changed(*project);
          }};
}

}  // namespace assay::detail
