// `assay changed`: the command of the `check-changed` target.
#include <set>

#include "../change/pass_cache.hpp"
#include "../report/console.hpp"
#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/harness/reporting.hpp"

namespace assay::detail {
namespace {

ExitCode run_changed(ProjectOptions options) {
  options.with_foreign_tests = true;
  const Project project = open_project(options);
  PassCache cache(project);
  std::set<const ListedSuite*> changed;
  for (const ListedSuite& suite : project.suites) {
    if (!cache.take_pass(suite)) changed.insert(&suite);
  }

  std::vector<SelectedTest> tests = select_tests(project, {});
  const std::size_t left_out =
      std::erase_if(tests, [&](const SelectedTest& test) { return !changed.contains(test.suite); });
  const Console console(false);
  console.write(fmt::format("check-changed: left out {} of {}, unchanged since they passed\n",
                            counted(left_out, "test"),
                            counted(project.suites.size() - changed.size(), "executable")));
  if (tests.empty()) {
    cache.finish();
    return ExitCode::success;
  }

  for (const ListedSuite* suite : changed) cache.begin(*suite);
  bool was_disturbed = false;
  const auto on_reads = [&](const ListedSuite& suite, const AnswerInputs& reads) {
    cache.add_reads(suite, reads);
    was_disturbed = was_disturbed || reads.was_disturbed;
  };
  RunOptions watched;
  if (project.may_be_watched()) watched.on_reads = on_reads;
  RunReport report = run_tests(project, tests, watched, "", *make_progress({}, true));
  if (was_disturbed && !report.interrupted) {
    console.write("check-changed: a watched test cannot gain privileges, so they all run again\n");
    report = run_tests(project, tests, {}, "", *make_progress({}, true));
  }
  cache.remember(tests, report);
  cache.finish();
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
