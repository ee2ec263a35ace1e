// assay prune: lists the snapshots and regressions that no test uses. It runs the tests itself,
// since an earlier outcome may be of a run that left out some rows or subtests.
#include <memory>

#include "../report/readable.hpp"
#include "../snapshots/results.hpp"
#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/snapshot/naming.hpp"
#include "assay/snapshot/unused.hpp"
#include "assay/system/files.hpp"

namespace assay::detail {
namespace {

struct PruneOptions {
  ProjectOptions project;
  Filters filters;
  RunOptions run;
  bool deletes = false;
};

ExitCode prune_snapshots(const PruneOptions& options) {
  const Project project = open_project(options.project);
  const std::vector<SelectedTest> tests = select_some_tests(project, options.filters);
  Results results(project);
  results.run(tests, options.run, {}, true);
  results.recall(other_tests(project, tests), false);
  const Console console(false);
  if (results.interrupted()) {
    console.write("Interrupted; nothing was deleted.\n");
    return ExitCode::failure;
  }

  std::vector<const Suite*> suites;
  suites.reserve(project.suites.size());
  for (const ListedSuite& listed : project.suites) suites.push_back(&listed.suite);
  const UnusedFiles unused = find_unused(suites, results.tests());
  const std::string top = os::real_path(project.source_dir);
  const auto show = [&](std::string_view verdict, const std::string& path, std::string_view why) {
    console.write(
        fmt::format("{} {}{}\n", verdict, visible_line(package_relative(path, top)), why));
  };

  std::size_t undeleted = 0;
  for (const std::string& path : unused.snapshots) {
    try {
      if (options.deletes) delete_snapshot(path);
      show(options.deletes ? "deleted" : "unused ", path, "");
    } catch (const Error& problem) {
      console.write(fmt::format("error: {}\n", visible_line(problem.what())));
      ++undeleted;
    }
  }
  for (const std::string& path : unused.regressions) {
    show("unused ", path, " (a regression: delete it yourself, or rename it after its test)");
  }
  for (const std::string& path : unused.still_named) {
    show("kept   ", path, " (not used in this run, but its name is still in the sources)");
  }
  for (const std::string& path : unused.unknown_modules) {
    show("kept   ", path, " (this build has no such module)");
  }

  std::string summary = counted(unused.snapshots.size() - undeleted, "unused snapshot");
  if (options.deletes) summary += " deleted";
  if (!unused.undecided.empty()) {
    summary += fmt::format("; kept {} of tests that did not pass or did not run",
                           counted(unused.undecided.size(), "file"));
  }
  if (!options.deletes && !unused.snapshots.empty()) {
    summary += fmt::format("\nTo delete them, run: assay prune -B {} --delete",
                           shell_quote(project.build_dir));
  }
  console.write(summary + '\n');
  return undeleted == 0 ? ExitCode::success : ExitCode::failure;
}

}  // namespace

Subcommand prune_command() {
  const auto options = std::make_shared<PruneOptions>();
  Subcommand command = {
      .name = "prune",
      .summary = "Run the tests, and list the snapshots and regressions that none used",
      .options = {{"--delete", "", "Delete the unused snapshots", &options->deletes}},
      .examples = {"assay prune -B build", "assay prune -B build --delete"},
      .run = [options] { return prune_snapshots(*options); }};
  add_options(command.options, options->project);
  add_options(command.options, options->filters);
  add_options(command.options, options->run);
  return command;
}

}  // namespace assay::detail
