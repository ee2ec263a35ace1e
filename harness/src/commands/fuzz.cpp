// assay fuzz: searches for the inputs that fail each property, guided by coverage.
#include <memory>

#include "../fuzz/campaign.hpp"
#include "../fuzz/turn_settings.hpp"
#include "assay/base/format.hpp"
#include "assay/harness/reporting.hpp"
#include "assay/supervisor/limits.hpp"
#include "assay/system/entries.hpp"
#include "assay/system/files.hpp"

namespace assay::detail {
namespace {

struct FuzzOptions {
  ProjectOptions project;
  Filters filters;
  RunOptions run;
  ReportOptions report;
  std::optional<double> seconds;
  std::string corpus;
  std::string sanitizers = "address,undefined";
};

std::vector<SelectedTest> choose_properties(const Project& project, const Filters& filters) {
  std::vector<SelectedTest> tests = select_some_tests(project, filters);
  std::erase_if(
      tests, [](const SelectedTest& one) { return !one.test->is_property || one.test->disabled; });
  if (tests.empty())
    throw Error(
        "no property was selected; `assay fuzz` runs only the enabled tests of TEST_PROPERTY");
  return tests;
}

std::string corpus_folder_of(const FuzzOptions& options, const Project& project) {
  if (options.corpus.empty()) return project.state_dir + "/corpus";
  std::string folder = os::absolute_path(options.corpus, os::current_folder());
  if (!os::exists(folder)) os::make_folders(folder);
  if (!os::is_folder(folder)) throw error("--corpus takes a folder, and {} is none", folder);
  return folder;
}

ExitCode fuzz_and_report(FuzzOptions options) {
  constexpr double year = 365 * 24 * 60 * 60;
  const double seconds = options.seconds.value_or(60);
  if (seconds <= 0 || seconds > year)
    throw error("--time takes a number of seconds above 0, and up to a year; not {:g}", seconds);
  const Instrumentation how = fuzzing_instrumentation(options.sanitizers);
  job_count(options.run);  // Wrong calls are told of before the build, which may take long.
  scale_limit({}, os::get_variable("ASSAY_TIMEOUT_SCALE"));
  const Project project = open_project(options.project, options.filters);
  const std::vector<SelectedTest> chosen = choose_properties(project, options.filters);
  const std::string corpus = corpus_folder_of(options, project);
  std::vector<std::string> arguments;
  if (options.sanitizers != FuzzOptions().sanitizers)
    arguments = {"--sanitize", options.sanitizers};

  const InstrumentedBuild instrumented = open_instrumented(project, how, chosen);
  FuzzStatus status(Console(options.report.takes_standard_output()));
  return publish(
      run_campaign({project, chosen, instrumented, options.run, seconds, corpus, arguments},
                   status),
      options.report);
}

}  // namespace

Subcommand fuzz_command() {
  const auto options = std::make_shared<FuzzOptions>();
  Subcommand command = {
      .name = "fuzz",
      .summary = "Search for inputs that fail the properties, guided by coverage",
      .options = {{"--time", "SECONDS", "The time for all the properties together (default: 60)",
                   &options->seconds},
                  {"--corpus", "DIR",
                   "Where inputs are kept from run to run (default: in the build)",
                   &options->corpus},
                  {"--sanitize", "LIST", "address,undefined (the default), one of them, or none",
                   &options->sanitizers}},
      .examples = {"assay fuzz -B build", "assay fuzz -B build -R Parser --time 600",
                   "assay fuzz -B build --corpus ~/corpus --junit fuzz.xml"},
      .run = [options] { return fuzz_and_report(*options); }};
  add_options(command.options, options->project);
  add_options(command.options, options->filters);
  add_options(command.options, options->run, {"--jobs", "--seed", "--fail-fast"});
  add_options(command.options, options->report);
  return command;
}

}  // namespace assay::detail
