// assay watch: builds and runs the tests at each save.
#include <csignal>
#include <memory>

#include "../watch/watch_loop.hpp"
#include "assay/system/signals.hpp"

namespace assay::detail {
namespace {

ExitCode run_once_for_watch(WatchCall call) {
  // It outlives the signal that drops it, so that its build has ended when the next one starts.
  os::Interrupts interrupts;
  os::end_with_parent(SIGTERM);
  RunCall& run = call.run;
  run.project.is_build_step = false;
  run.report.is_watched = true;
  run.run.saved_files = call.saved;
  run.filters.failed = run.filters.failed || call.only_failures;
  if (call.replaces_words) run.filters.words = call.words;
  try {
    return run_and_report(run);
  } catch (const Error&) {
    if (interrupts.received() == 0) throw;
    return ExitCode::failure;
  }
}

}  // namespace

Subcommand watch_command() {
  const auto call = std::make_shared<WatchCall>();
  Subcommand command = {
      .name = "watch",
      .summary = "Build and run the tests at each save, the likeliest to fail first",
      .options = {{"--ignore", "PATTERN", "Files whose changes start no run; may be repeated",
                   &call->ignored},
                  {"--one-run", "", "", &call->is_one_run},
                  {"--replace-words", "", "", &call->replaces_words},
                  {"--word", "WORD", "", &call->words},
                  {"--saved", "FILE", "", &call->saved},
                  {"--only-failures", "", "", &call->only_failures}},
      .examples = {"assay watch", "assay watch --preset dev -L unit",
                   "assay watch Parser --ignore '^docs/'"},
      .run = [call] {
        return call->is_one_run ? run_once_for_watch(*call) : watch_project(*call);
      }};
  add_options(command.options, call->run);
  return command;
}

}  // namespace assay::detail
