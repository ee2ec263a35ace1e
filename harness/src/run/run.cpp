#include "assay/harness/run.hpp"

#include <algorithm>

#include "../project/ctest_custom.hpp"
#include "../project/ctest_properties.hpp"
#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/supervisor/limits.hpp"
#include "assay/supervisor/seed.hpp"
#include "assay/system/files.hpp"
#include "assay/system/process_tree.hpp"
#include "collector.hpp"
#include "fixtures.hpp"
#include "obstacles.hpp"
#include "round.hpp"
#include "stored_outcomes.hpp"

namespace assay::detail {
namespace {

/// False when no further round is to start.
bool run_all_once(RunContext& context, Collector& collector, std::uint64_t seed) {
  const std::vector<SelectedTest>& tests = context.tests;
  std::vector<std::size_t> chosen;
  for (std::size_t i = 0; i < tests.size(); ++i) {
    if (!tests[i].test->disabled) chosen.push_back(i);
  }
  std::vector<bool> has_run(tests.size());
  const auto take = [&](std::size_t index, Outcome outcome) {
    has_run[index] = true;
    collector.take(index, std::move(outcome));
  };
  run_round(context, chosen, seed, context.options.fail_fast, take);
  if (context.pool.interrupted()) return false;
  // What a fixture has started is ended, though the run stops early.
  if (const auto owed = clean_ups_owed(tests, has_run); !owed.empty())
    run_round(context, owed, seed, false, take);
  return !context.pool.interrupted() && !chosen.empty() &&
         !((context.options.fail_fast || context.options.until_fail) && collector.any_failed());
}

/// Gives this process, and so every test, what CTest would.
void take_on_ctests_environment(const Project& project, const std::vector<SelectedTest>& tests) {
  os::change_environment(values_of(project.records, "script_variable"));
  if (std::ranges::any_of(tests, [](const auto& test) { return is_foreign(test.suite->suite); })) {
    os::set_variable("CTEST_INTERACTIVE_DEBUG_MODE", "1");
    // A ctest that broke off is given up now, or it would count as later than this run.
    update_ctest_results(project);
  }
  if (std::ranges::any_of(tests, is_tied)) os::unset_variable("CTEST_RESOURCE_GROUP_COUNT");
}

std::optional<double> default_timeout_in(const Project& project) {
  if (project.preset.timeout_seconds > 0)
    return static_cast<double>(project.preset.timeout_seconds);
  const std::optional<double> seconds = parse_real(value_of(project.records, "default_timeout"));
  return seconds > 0 ? seconds : std::nullopt;
}

struct CopiedTests {
  std::vector<SelectedTest> tests;
  std::vector<std::size_t> numbers;
};

CopiedTests copies_of(const std::vector<SelectedTest>& tests, std::uint64_t copies) {
  CopiedTests copied;
  for (const SelectedTest& test : tests) {
    const bool is_single = copies == 1 || is_fixture(test);
    for (std::size_t number = 0; number < (is_single ? 1 : copies); ++number) {
      copied.tests.push_back(test);
      copied.numbers.push_back(number);
    }
  }
  return copied;
}

RunOptions with_preset(RunOptions options, const Project& project) {
  const Preset& preset = project.preset;
  if (!options.jobs && !options.no_capture && preset.jobs >= options.copies.value_or(1))
    options.jobs = preset.jobs;
  options.fail_fast = options.fail_fast || preset.stops_on_failure;
  if (options.resource_spec_file.empty() && !preset.resource_spec_file.empty())
    options.resource_spec_file = os::absolute_path(preset.resource_spec_file, project.build_dir);
  return options;
}

}  // namespace

std::size_t job_count(const RunOptions& options) {
  constexpr std::uint64_t most = 1024;
  if (options.jobs && (*options.jobs == 0 || *options.jobs > most)) {
    throw error("-j takes a number from 1 to {}, not {}", most, *options.jobs);
  }
  const std::uint64_t copies = options.copies.value_or(1);
  if (copies == 0 || copies > most)
    throw error("--copies takes a number from 1 to {}, not {}", most, copies);
  if (options.jobs.value_or(copies) < copies)
    throw error("--copies {} needs as many jobs, and -j gives {}", copies, *options.jobs);
  const auto usual = static_cast<std::uint64_t>(options.no_capture ? 1 : os::processor_count());
  return static_cast<std::size_t>(options.jobs.value_or(std::max(usual, copies)));
}

void add_options(std::vector<Option>& options, RunOptions& run) {
  options.insert(
      options.end(),
      {{"-j,--jobs", "N", "Tests at once (default: one for each processor)", &run.jobs},
       {"--seed", "N", "The seed; ASSAY_SEED does the same", &run.seed},
       {"--timeout", "SECONDS", "The time limit of tests that set none in their code; 0 is none",
        &run.timeout_seconds},
       {"--retries", "N", "Run a failing test up to N more times; a late pass is flaky",
        &run.retries},
       {"--repeat", "N", "Run each test N times, and say how often it fails", &run.repeat},
       {"--copies", "N", "Run N copies of each test at once, in each round", &run.copies},
       {"--until-fail", "", "Run the tests again and again until one fails", &run.until_fail},
       {"--fail-fast", "", "Start no more tests after a failure", &run.fail_fast},
       {"--no-capture", "", "Print the tests' output as it comes, by default one test at a time",
        &run.no_capture},
       {"--fresh", "", "Start the executable anew for each test", &run.fresh},
       {"-v,--verbose", "", "Say which short cuts cannot be taken, and why", &run.verbose},
       {"--wrapper", "COMMAND", "Run each test under a command such as valgrind", &run.wrapper},
       {"--resource-spec-file", "FILE", "What the machine has, for tests with RESOURCE_GROUPS",
        &run.resource_spec_file}});
}

void add_options(std::vector<Option>& options, RunOptions& run,
                 std::initializer_list<std::string_view> names) {
  std::vector<Option> all;
  add_options(all, run);
  for (Option& option : all) {
    if (std::ranges::count(names, split(option.names, ',').back()) > 0)
      options.push_back(std::move(option));
  }
}

RunReport run_tests(const Project& project, const std::vector<SelectedTest>& selected,
                    const RunOptions& given, const std::string& levels, RunObserver& observer) {
  const RunOptions options = with_preset(given, project);
  if (options.repeat == 0) throw Error("--repeat takes a number from 1");
  const auto seed = options.seed ? options.seed : given_seed(os::get_variable("ASSAY_SEED"));
  scale_limit({}, os::get_variable("ASSAY_TIMEOUT_SCALE"));  // One error, not one for each test.
  std::vector<SelectedTest> tests = selected;
  std::ranges::move(fixtures_for(project, selected), std::back_inserter(tests));
  if (!project.is_between_steps) run_step_before(project);
  take_on_ctests_environment(project, tests);
  for (const std::string& remark : remarks_on_properties(project, tests)) observer.notice(remark);
  const auto start = Clock::now();
  History history(project);
  const int relay = options.output_to_errors ? os::standard_errors : os::standard_output;
  std::vector<std::string> of_jobs;
  if (options.on_reads) of_jobs = {"--watch-tests", project.build_dir + "/.assay"};
  JobPool pool(job_count(options), options.no_capture ? std::optional(relay) : std::nullopt,
               std::move(of_jobs));
  const CopiedTests copied = copies_of(tests, options.copies.value_or(1));
  RunContext context{project,  copied.tests, options, levels,
                     observer, history,      pool,    default_timeout_in(project)};
  context.copy_numbers = copied.numbers;
  RunReport report{.jobs = static_cast<int>(pool.size()), .added = tests.size() - selected.size()};
  Collector collector(context, report);

  const auto enabled = std::ranges::count(
      copied.tests, false, [](const SelectedTest& one) { return one.test->disabled; });
  const std::uint64_t rounds = options.repeat.value_or(options.until_fail ? UINT64_MAX : 1);
  observer.run_started(static_cast<std::size_t>(enabled) * options.repeat.value_or(1), report.jobs);
  std::uint64_t round = 1;
  while (run_all_once(context, collector, seed ? *seed : pick_seed()) && round < rounds) ++round;
  observer.run_finished();
  if (options.until_fail) observer.notice(fmt::format("stopped in round {}", round));
  report.interrupted = pool.interrupted();
  collector.finish(history);
  report.duration_ms = milliseconds_in(Clock::now() - start);
  if (!project.is_between_steps) run_step_after(project, report);
  return report;
}

}  // namespace assay::detail
