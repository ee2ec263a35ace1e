// `assay iterate`: the command of a benchmark's test. Google Benchmark exits with 0 after
// SkipWithError, and when its filter matches nothing, so the verdict comes from its JSON.
#include <memory>

#include "../benchmark/measurements.hpp"
#include "assay/base/format.hpp"
#include "assay/harness/command.hpp"
#include "assay/supervisor/suite.hpp"
#include "assay/system/files.hpp"
#include "assay/system/folder.hpp"
#include "assay/system/process.hpp"
#include "assay/trial/reporting.hpp"

namespace assay::detail {
namespace {

/// In each of the dialects that Google Benchmark may be built with.
std::string filter_for_just(std::string_view name) {
  std::string filter = "^";
  for (const char c : name) {
    if (c == '^' || c == '\\' || c == '[') {
      filter += {'\\', c};
    } else if (std::string_view("$.|?*+(){}").find(c) != std::string_view::npos) {
      filter += {'[', c, ']'};
    } else {
      filter += c;
    }
  }
  return filter + "$";
}

void iterate_once(const Suite& suite, const std::string& name) {
  const os::TemporaryFolder folder(os::temporary_root());
  const std::string results = folder.path() + "/results.json";
  // From 1.9 on, a dry run also overrides the iterations and times that a benchmark sets itself.
  const os::ExitStatus status =
      os::spawn({.arguments = suite.command_with(
                     {"--benchmark_filter=" + filter_for_just(name), "--benchmark_min_time=0",
                      "--benchmark_repetitions=1", "--benchmark_out=" + results,
                      "--benchmark_out_format=json"}),
                 .environment = {"BENCHMARK_DRY_RUN=true"}})
          .wait();
  if (!status.succeeded()) {
    return fail({.kind = status.signal != 0 ? FailureKind::crash : FailureKind::exit,
                 .message = "the benchmark ended with " + status.describe()});
  }
  const std::vector<Measurement> measurements = read_measurements(results);
  if (measurements.empty())
    return fail({.message = "the benchmark did not run: its executable reported no result"});
  for (const Measurement& measurement : measurements) {
    if (!measurement.problem.empty()) {
      fail({.message = measurement.problem});
    } else if (measurement.nanoseconds.empty()) {
      skip("the benchmark skipped itself");
    }
  }
}

}  // namespace

Subcommand iterate_command() {
  const auto words = std::make_shared<std::pair<std::string, std::string>>();
  return {.name = "iterate",
          .options = {{"suite", "FILE", "The declaration of the benchmarks", &words->first},
                      {"name", "NAME", "The benchmark", &words->second}},
          .run = [words] {
            const Suite suite = load_suite(words->first);
            return static_cast<ExitCode>(
                run_as_test(suite, words->second, [&] { iterate_once(suite, words->second); }));
          }};
}

}  // namespace assay::detail
