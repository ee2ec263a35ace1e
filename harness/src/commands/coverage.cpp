// assay coverage: runs the tests in a build that counts, and tells what they ran.
#include <memory>

#include "../coverage/count_keeper.hpp"
#include "../coverage/coverage_formats.hpp"
#include "../report/readable.hpp"
#include "../run/round.hpp"
#include "../run/selection.hpp"
#include "assay/base/format.hpp"
#include "assay/harness/reporting.hpp"

namespace assay::detail {
namespace {

struct CoverageCall {
  ProjectOptions project{.with_foreign_tests = true};
  Filters filters;
  RunOptions run;
  ReportOptions report;
  SourcePatterns patterns;
  std::string lcov_file;
  std::string cobertura_file;
  std::string revision;
  std::string who;
  std::optional<double> least_percent;
};

void check_coverage_call(const CoverageCall& call) {
  job_count(call.run);
  if (call.least_percent > 100)
    throw error("--fail-under takes a percentage up to 100, not {:g}", *call.least_percent);
  if (!call.who.empty() && !PlaceWord(call.who).line())
    throw error("--who takes FILE:LINE, not '{}'", call.who);
}

ChangedLines changes_to_own_code(OwnSources& own, const std::string& commit) {
  static const Pattern is_code(R"(\.(?i:[ch](c|h|pp|xx|\+\+)?|[it]pp|inl|inc)$)");
  return lines_changed_since(own.source_dir(), commit, [&](const std::string& path) {
    return is_code.matches(path) && own.has(path);
  });
}

/// False when it is under --fail-under.
bool show_coverage(const CoverageCall& call, const RunReport& report, OwnSources& own,
                   const std::string& commit) {
  const Console console(call.report.takes_standard_output());
  const Coverage& coverage = *report.coverage;
  for (const auto& [name, reason] : call.run.verbose ? own.left_out() : decltype(own.left_out())())
    console.write(fmt::format("left out {}: {}\n", visible_line(name), reason));
  if (coverage.files.empty()) {
    throw Error(
        "these tests are built with none of the project's own sources. -v says why each file is "
        "left out, and --sources names those to count");
  }
  if (call.who.empty()) console.write(coverage_summary(coverage, console.palette()));
  Share judged = coverage.totals().lines;
  if (!commit.empty()) {
    const DiffCoverage diff = coverage_of_changes(coverage, changes_to_own_code(own, commit));
    console.write(diff.text);
    judged = diff.lines;
  }
  if (!call.who.empty()) console.write(tests_that_ran(coverage, PlaceWord(call.who), report));
  const double least = call.least_percent.value_or(0);
  if (100 * static_cast<double>(judged.run) >= least * static_cast<double>(judged.all)) return true;
  console.write(console.palette().paint(
                    Ink::red, fmt::format("That is under the {:g}% of --fail-under", least)) +
                "\n");
  return false;
}

ExitCode measure_coverage(CoverageCall call) {
  check_coverage_call(call);
  call.report.other_files = {
      {"--lcov", call.lcov_file, [](const RunReport& run) { return lcov_report(*run.coverage); }},
      {"--cobertura", call.cobertura_file,
       [](const RunReport& run) { return cobertura_report(*run.coverage); }}};
  const Project project = open_project(call.project, call.filters);
  const std::vector<SelectedTest> chosen = select_some_tests(project, call.filters);
  require_enabled(chosen);
  OwnSources own(project, call.patterns);
  const std::string commit =
      call.revision.empty() ? "" : base_commit(own.source_dir(), call.revision);
  const InstrumentedBuild build = open_instrumented(
      project, coverage_instrumentation(project, !call.patterns.sources.empty()), chosen);

  CountKeeper keeper(build, own);
  call.run.fresh = true;
  call.run.rerun = rerun_command(project);
  call.run.variables_for = [&](std::size_t test) { return keeper.variables_for(test); };
  call.run.on_finished = [&](std::size_t test) { keeper.take_counts_of(test); };
  RunReport report = run_tests(*build.project, build.tests, call.run, call.filters.levels,
                               *make_progress(call.report, true));
  if (report.interrupted) {
    call.report.other_files.clear();
    return publish(report, call.report);
  }
  require_some_below(report, call.filters.levels);
  report.coverage = std::make_shared<Coverage>(keeper.finish(job_count(call.run)));
  const ExitCode of_tests = publish(report, call.report);
  return show_coverage(call, report, own, commit) ? of_tests : ExitCode::failure;
}

}  // namespace

Subcommand coverage_command() {
  const auto call = std::make_shared<CoverageCall>();
  Subcommand command = {
      .name = "coverage",
      .summary = "Run the tests, and tell which lines of the project they ran",
      .options =
          {{"--lcov", "FILE", "Write the coverage as an LCOV tracefile", &call->lcov_file},
           {"--cobertura", "FILE", "Write the coverage as Cobertura XML", &call->cobertura_file},
           {"--diff", "REV", "List the lines changed since this git revision that no test ran",
            &call->revision},
           {"--fail-under", "PERCENT", "Fail if fewer lines ran; with --diff, of the changed ones",
            &call->least_percent},
           {"--who", "FILE:LINE", "Name the tests that ran this line", &call->who},
           {"--sources", "PATTERN", "Count just the files whose path matches; may be repeated",
            &call->patterns.sources},
           {"--omit", "PATTERN", "Count no file whose path matches; may be repeated",
            &call->patterns.omitted},
           {"-v,--verbose", "", "Say which files are left out, and why", &call->run.verbose}},
      .examples = {"assay coverage --html coverage.html",
                   "assay coverage --diff main --fail-under 90",
                   "assay coverage --who src/parser.cpp:120"},
      .run = [call] { return measure_coverage(*call); }};
  add_options(command.options, call->project);
  add_options(command.options, call->filters);
  add_options(command.options, call->run, {"--jobs", "--seed", "--timeout", "--retries"});
  add_options(command.options, call->report);
  return command;
}

}  // namespace assay::detail
