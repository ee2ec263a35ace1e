// assay interleave: runs the tests that start threads under many schedules.
#include <algorithm>
#include <memory>

#include "../instrumented/instrumented_build.hpp"
#include "../run/as_ctest.hpp"
#include "../run/assigner.hpp"
#include "../run/debug.hpp"
#include "../run/obstacles.hpp"
#include "../run/stored_outcomes.hpp"
#include "assay/base/format.hpp"
#include "assay/harness/reporting.hpp"
#include "assay/interleave/explore.hpp"

namespace assay::detail {
namespace {

struct InterleaveOptions {
  ProjectOptions project;
  Filters filters;
  RunOptions run;
  ReportOptions report;
  std::optional<std::uint64_t> schedules;
  std::optional<double> seconds;
  std::string replay;
  bool debug = false;
};

/// The compiler's calls for ThreadSanitizer go to Assay's scheduler. Optimisation would merge and
/// drop the very accesses that a bug lies between.
Instrumentation interleaving_instrumentation() {
  const std::string wrapped =
      "LINKER:--wrap=__cxa_guard_acquire,--wrap=__cxa_guard_release,--wrap=__cxa_guard_abort,"
      "--wrap=_Znwm";
  return {.name = "interleave",
          .project_options = {"SHELL:-O0 -g -w -fno-lto -U_FORTIFY_SOURCE -fno-sanitize=all "
                              "-fsanitize=thread -U__SANITIZE_THREAD__",
                              // Otherwise it reports only the write of `++count`.
                              for_compiler("Clang", "-mllvm -tsan-instrument-read-before-write")},
          .framework_options = {"SHELL:-fno-sanitize=all -fno-lto"},
          .link_options = {"SHELL:-fno-lto -fno-sanitize=all", wrapped},
          // The hooks are in the executable.
          .shared_link_options = {"LINKER:--unresolved-symbols=ignore-all"},
          .program_link_options = {"LINKER:--undefined=assay_interleave_hooks",
                                   "LINKER:--export-dynamic-symbol=__tsan_*",
                                   "LINKER:--export-dynamic-symbol=__wrap_*",
                                   // Symbols are then bound once, and not again for each schedule.
                                   "LINKER:-z,now"},
          .program_libraries = {"Assay::interleave_hooks"},
          .test_link_options = {"LINKER:--undefined=assay_interleaver"},
          .test_libraries = {"Assay::interleave"}};
}

Interleaving interleaving_for(const InterleaveOptions& options) {
  constexpr std::uint64_t most_schedules = 1'000'000'000'000;
  const std::uint64_t schedules = options.schedules.value_or(1000);
  if (schedules == 0 || schedules > most_schedules)
    throw error("--schedules takes a number from 1 to {}, not {}", most_schedules, schedules);
  const double seconds =
      options.seconds.value_or(std::max(10.0, static_cast<double>(schedules) / 100));
  if (seconds <= 0) throw Error("--time takes a number of seconds above 0");
  if (!options.replay.empty()) interleave::check_code(options.replay);
  return {.schedules = schedules,
          .time_ms = as_time_limit(std::chrono::duration<double>(seconds)).count(),
          .replay = options.replay};
}

std::vector<SelectedTest> choose_googletests(const Project& project, const Filters& filters) {
  std::vector<SelectedTest> tests = select_some_tests(project, filters);
  std::erase_if(tests, [](const SelectedTest& one) {
    return one.suite->suite.source != Suite::Source::gtest || one.test->disabled;
  });
  if (tests.empty())
    throw Error("no test was selected; `assay interleave` runs only enabled GoogleTest tests");
  return tests;
}

/// The first test or row that a schedule has failed.
const Outcome* first_with_schedule(const std::vector<Outcome>& outcomes) {
  for (const Outcome& outcome : outcomes) {
    if (outcome.schedules && !outcome.schedules->code.empty()) return &outcome;
    if (const Outcome* const row = first_with_schedule(outcome.children)) return row;
  }
  return nullptr;
}

RunReport run_schedules(const InstrumentedBuild& build, const InterleaveOptions& options) {
  std::vector<SelectedTest> tests = build.tests;
  std::erase_if(tests, starts_as_under_ctest);
  const auto progress = make_progress(options.report, true);
  RunReport report =
      run_tests(*build.project, tests, options.run, options.filters.levels, *progress);
  for (const SelectedTest& test : build.tests) {
    if (!starts_as_under_ctest(test)) continue;
    Outcome outcome = unrun_outcome(test, Status::skipped);
    outcome.skip_reason = "not interleaved, since it has a launcher or PROCESSOR_AFFINITY";
    report.tests.insert(report.tests.end() - static_cast<std::ptrdiff_t>(report.added),
                        std::move(outcome));
  }
  return report;
}

ExitCode interleave_and_report(InterleaveOptions options) {
  // Wrong calls are told of before the build, which may take long.
  options.run.interleaving = interleaving_for(options);
  job_count(options.run);
  options.run.fail_fast = options.run.fail_fast || options.debug;
  const Project project = open_project(options.project, options.filters);
  const std::vector<SelectedTest> chosen = choose_googletests(project, options.filters);
  options.run.rerun = rerun_command(project);
  options.run.rerun.at(1) = "interleave";

  const InstrumentedBuild build =
      open_instrumented(project, interleaving_instrumentation(), chosen);
  const RunReport report = run_schedules(build, options);
  const ExitCode code = publish(report, options.report);
  if (!options.debug || report.interrupted) return code;
  const Outcome* const failed = first_with_schedule(report.tests);
  if (failed == nullptr) throw Error("no schedule failed, so there is none to open in gdb");
  os::change_environment({interleave::variable_for(failed->schedules->code)});
  if (!failed->seed.empty()) os::set_variable("ASSAY_SEED", failed->seed);
  debug_test(*build.project, failed->name);
}

}  // namespace

Subcommand interleave_command() {
  const auto options = std::make_shared<InterleaveOptions>();
  Subcommand command = {
      .name = "interleave",
      .summary = "Run the tests that start threads under many schedules",
      .options = {{"--schedules", "N", "How many for each test (default: 1000)",
                   &options->schedules},
                  {"--time", "SECONDS",
                   "The most for each test (default: 10 for each 1000 schedules)",
                   &options->seconds},
                  {"--replay", "SCHEDULE", "Try this one first, as a failure's rerun line gives it",
                   &options->replay},
                  {"--debug", "", "Open the first schedule that fails in gdb", &options->debug}},
      .examples = {"assay interleave", "assay interleave Queue --schedules 20000",
                   "assay interleave --debug Queue.KeepsEveryItem"},
      .run = [options] { return interleave_and_report(*options); }};
  add_options(command.options, options->project);
  add_options(command.options, options->filters);
  add_options(command.options, options->run,
              {"--jobs", "--seed", "--timeout", "--fail-fast", "--fresh", "--verbose",
               "--resource-spec-file"});
  add_options(command.options, options->report);
  return command;
}

}  // namespace assay::detail
