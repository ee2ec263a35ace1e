// assay benchmark: measures each executable in turn, and sets its times against a baseline.
#include <algorithm>
#include <memory>

#include "../benchmark/measurements.hpp"
#include "assay/base/format.hpp"
#include "assay/harness/project.hpp"
#include "assay/supervisor/sandbox.hpp"
#include "assay/system/files.hpp"
#include "assay/system/process.hpp"

namespace assay::detail {
namespace {

struct BenchmarkCall {
  ProjectOptions project;
  std::string filter;
  std::optional<std::uint64_t> repetitions;
  std::optional<double> min_time;
  std::string baseline_dir;
  bool save_baseline = false;
};

class BenchmarkSession {
 public:
  BenchmarkSession(const BenchmarkCall& call, const Project& project)
      : call_(call),
        results_dir_(project.build_dir + "/benchmark-results"),
        baseline_dir_(call.baseline_dir.empty() ? project.build_dir + "/benchmark-baseline"
                                                : call.baseline_dir) {}

  void measure(const Suite& suite) {
    const std::string results = fmt::format("{}/{}.json", results_dir_, suite.id);
    const std::string baseline = fmt::format("{}/{}.json", baseline_dir_, suite.id);
    if (os::real_path(results) == os::real_path(baseline)) {
      throw error("{} is where results go, so it cannot hold the baseline", baseline_dir_);
    }
    const std::vector<Measurement> before = read_measurements(baseline);
    console_.write(console_.palette().paint(Ink::bold, suite.id) + "\n");
    const os::Captured run = execute(suite, results);
    // A benchmark that calls exit(0) leaves its results unfinished.
    const std::string written = os::read_file_if_present(results).value_or("");
    if (!run.status.succeeded() || !(written.empty() || written.ends_with("\n}\n"))) {
      console_.write(fmt::format("{}{} ended early, with {}\n\n", run.output, suite.executable,
                                 run.status.describe()));
      failed_ = true;
      return;
    }
    const std::vector<Measurement> now = read_measurements(results);
    console_.write((now.empty() ? "no benchmark matches\n"
                                : measurement_table(now, before, console_.palette())) +
                   "\n");
    measured_ += now.size();
    if (std::ranges::any_of(now, [](const Measurement& one) { return !one.problem.empty(); })) {
      failed_ = true;
    } else if (call_.save_baseline) {
      os::write_atomically(baseline, written);
    }
  }

  ExitCode finish() const {
    if (measured_ == 0 && !failed_) {
      throw Error("no benchmark is selected; assay_add_benchmarks declares them");
    }
    console_.write(fmt::format("The results are in {}\n", results_dir_));
    if (call_.save_baseline) {
      console_.write(
          fmt::format("Those that did not fail are now the baseline, in {}\n", baseline_dir_));
    } else if (!os::exists(baseline_dir_)) {
      console_.write(
          "There is no baseline to compare with; the target save-benchmark-baseline makes one\n");
    }
    return failed_ ? ExitCode::failure : ExitCode::success;
  }

 private:
  os::Captured execute(const Suite& suite, const std::string& results) const {
    os::make_folders(results_dir_);
    os::remove_file(results);
    const os::TemporaryFolder scratch(sandbox_root());
    WorkingFolder working;
    if (suite.working_directory.empty()) working.fill(suite);
    os::Spawn how{
        .arguments = suite.command_with(
            {"--benchmark_out=" + results, "--benchmark_out_format=json",
             "--benchmark_enable_random_interleaving=true",
             fmt::format("--benchmark_repetitions={}", call_.repetitions.value_or(10)),
             fmt::format("--benchmark_min_time={}", call_.min_time.value_or(0.1))}),
        .environment = {"TMPDIR=" + scratch.path()},
        .folder = suite.working_directory.empty() ? working.path() : suite.working_directory};
    if (!call_.filter.empty()) how.arguments.push_back("--benchmark_filter=" + call_.filter);
    how.environment.insert(how.environment.end(), suite.environment.begin(),
                           suite.environment.end());
    return os::run_capturing(how);
  }

  const BenchmarkCall& call_;
  Console console_{false};
  std::string results_dir_;
  std::string baseline_dir_;
  std::size_t measured_ = 0;
  bool failed_ = false;
};

ExitCode run_benchmarks(const BenchmarkCall& call) {
  if (call.repetitions == 0U || call.min_time.value_or(1) <= 0) {
    throw Error("--repetitions and --min-time must be above zero");
  }
  if (call.save_baseline && !call.filter.empty()) {
    throw Error(
        "--save-baseline with -R would lose the baseline of the other benchmarks; use --suite");
  }
  if (!call.baseline_dir.empty() && !call.save_baseline && !os::exists(call.baseline_dir))
    throw error("there is no baseline {}; --save-baseline makes one", call.baseline_dir);
  const Project project = open_project(call.project);
  BenchmarkSession session(call, project);
  for (const ListedSuite& listed : project.suites) {
    const std::string& only = call.project.only_suite;
    if (listed.suite.source == Suite::Source::benchmark &&
        (only.empty() || is_named(listed.suite, only))) {
      session.measure(listed.suite);
    }
  }
  return session.finish();
}

}  // namespace

Subcommand benchmark_command() {
  const auto call = std::make_shared<BenchmarkCall>();
  call->project.allow_unbuilt = true;
  std::vector<Option> options;
  add_options(options, call->project);
  options.insert(
      options.end(),
      {{"--suite", "TARGET", "Build and run only this executable", &call->project.only_suite},
       {"-R,--regex", "REGEX", "Run only the benchmarks that match", &call->filter},
       {"--repetitions", "N", "Measure each benchmark this often (default: 10)",
        &call->repetitions},
       {"--min-time", "SECONDS", "The least time of one measurement (default: 0.1)",
        &call->min_time},
       {"--baseline", "DIR", "Where the baseline is (default: benchmark-baseline in the build)",
        &call->baseline_dir},
       {"--save-baseline", "", "Make these results the baseline", &call->save_baseline}});
  return {.name = "benchmark",
          .summary = "Run the benchmarks one at a time, and compare them with a baseline",
          .options = std::move(options),
          .examples = {"assay benchmark -B build --save-baseline",
                       "assay benchmark -B build -R Encode"},
          .run = [call] { return run_benchmarks(*call); }};
}

}  // namespace assay::detail
