// assay update: runs the tests, and makes their snapshots what they saw.
#include "assay/snapshot/update.hpp"

#include <algorithm>
#include <memory>
#include <set>

#include "../report/details.hpp"
#include "../report/readable.hpp"
#include "../snapshots/results.hpp"
#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/snapshot/mismatch.hpp"
#include "assay/snapshot/naming.hpp"
#include "assay/supervisor/link.hpp"
#include "assay/system/environment.hpp"
#include "assay/system/files.hpp"

namespace assay::detail {
namespace {

struct UpdateOptions {
  ProjectOptions project;
  Filters filters;
  RunOptions run;
  std::string report_file;
};

/// The tests whose subtests could have one of the files that `results` used. Only running them
/// tells whether they do.
std::vector<SelectedTest> namesakes(const Results& results, std::vector<SelectedTest> candidates) {
  std::set<std::string> stems;
  for (const TestResult& test : results.tests()) {
    const std::string folder = snapshot_folder(*test.suite);
    for_each_part(*test.outcome, [&](const Outcome& part) {
      for (const SnapshotRecord& snapshot : part.snapshots) {
        if (snapshot.form != SnapshotRecord::Form::file) continue;
        const std::string path = os::absolute_path(snapshot.path, test.suite->package_dir);
        for (const std::string& stem : possible_stems(package_relative(path, folder))) {
          stems.insert(fmt::format("{}/{}", folder, stem));
        }
      }
    });
  }
  std::erase_if(candidates, [&](const SelectedTest& other) {
    return !stems.contains(snapshot_folder(other.suite->suite) + '/' +
                           slug_stem(name_for_files(*other.test)));
  });
  return candidates;
}

void run_for_update(const Project& project, const UpdateOptions& options, Results& results) {
  const std::vector<SelectedTest> tests = select_some_tests(project, options.filters);
  os::set_variable(updating_variable, "1");
  results.run(tests, options.run, options.filters.levels, true);
  if (results.interrupted()) return;
  // Where --run chose among a test's subtests, those that it left out may be namesakes too.
  const bool cut_tests = !options.filters.levels.empty() &&
                         std::ranges::any_of(results.tests(), [](const TestResult& test) {
                           return !test.outcome->children.empty();
                         });
  const std::vector<SelectedTest> others =
      namesakes(results, other_tests(project, cut_tests ? std::vector<SelectedTest>() : tests));
  if (!others.empty()) results.run(others, options.run, {}, false);
}

/// Shows the selected tests that no update can mend, and counts them.
std::size_t show_other_failures(const Console& console, const Results& results) {
  std::size_t count = 0;
  for (const TestResult& test : results.tests()) {
    const Outcome& outcome = *test.outcome;
    if (!test.selected || !is_bad(outcome.status) || failed_only_in_snapshots(outcome)) continue;
    ++count;
    for_each_attempt(outcome, [&](const Outcome& part) {
      if (!is_bad(part.status)) return;
      Outcome shown = part;
      std::ranges::for_each(shown.failures, drop_update_advice);
      console.write(fmt::format("{} {}\n{}", console.palette().badge(part.status),
                                visible_line(part.name),
                                failure_details(shown, console.palette())));
      if (!trim(part.output).empty()) {
        console.write("  output:\n" + indent(visible_output(part.output), "    "));
      }
    });
    if (!outcome.rerun.empty()) console.write(fmt::format("  rerun: {}\n", visible(outcome.rerun)));
  }
  return count;
}

ExitCode update_snapshots(UpdateOptions options) {
  take_report_word(options.filters, options.report_file);
  if (!options.report_file.empty()) options.project.no_build = options.project.allow_unbuilt = true;
  const Project project = open_project(options.project);
  Results results(project);
  if (options.report_file.empty()) {
    run_for_update(project, options, results);
  } else {
    results.load(options.report_file, options.filters);
  }
  const Console console(false);
  if (results.interrupted()) {
    console.write("Interrupted; nothing was updated.\n");
    return ExitCode::failure;
  }

  const UpdatePlan plan = plan_update(results.tests());
  const AppliedChanges applied = apply_changes(plan.changes);
  for (const Change* change : applied.written) show_written(console, *change);
  const std::size_t failed = show_other_failures(console, results);
  show_refusals(console, plan.refusals);
  show_refusals(console, applied.refusals);

  const std::size_t refused = plan.refusals.size() + applied.refusals.size();
  std::string summary = counted(applied.written.size(), "change") + " written";
  if (refused > 0) summary += fmt::format(", {} refused", refused);
  if (failed > 0) {
    summary += fmt::format("; {} failed for other reasons, and updated no snapshot",
                           counted(failed, "test"));
  }
  console.write(summary + '\n');
  return refused + failed == 0 ? ExitCode::success : ExitCode::failure;
}

}  // namespace

Subcommand update_command() {
  const auto options = std::make_shared<UpdateOptions>();
  Subcommand command = {.name = "update",
                        .summary = "Run the tests, and rewrite the snapshots that differ",
                        .options = {},
                        .examples = {"assay update -B build", "assay update -B build -R Parser",
                                     "assay update -B build merged.json"},
                        .run = [options] { return update_snapshots(*options); }};
  add_options(command.options, options->project);
  add_options(command.options, options->filters);
  add_options(command.options, options->run);
  add_report_options(command.options, options->report_file);
  return command;
}

}  // namespace assay::detail
