// What each report costs, and splitting and merging, as the number of tests grows.
#include <benchmark/benchmark.h>

#include "assay/base/format.hpp"
#include "report/formats.hpp"
#include "scale/merge.hpp"
#include "scale/split.hpp"

namespace assay::detail {
namespace {

/// One test in a hundred has failed, with a diff and some output.
RunReport run_of(std::int64_t size) {
  RunReport report{.tests = {}, .duration_ms = 1000, .jobs = 8};
  for (int i = 0; i < size; ++i) {
    Outcome test{.name = fmt::format("Suite{}.HandlesCase{}", i / 50, i),
                 .module = fmt::format("module{}", i / 500),
                 .kind = "unit",
                 .status = Status::passed,
                 .duration_ms = 0.25 * (i % 97),
                 .file = "/home/alice/project/tests/some_test.cpp",
                 .line = i,
                 .started_ms = 1e12 + i,
                 .job = 1 + i % 8};
    if (i % 100 == 0) {
      test.status = Status::failed;
      test.failures = {
          {.message = "the snapshot differs", .diff = "@@ -1 +1 @@\n-one cat\n+one dog\n"}};
      test.output = std::string(2000, 'x');
    }
    report.tests.push_back(std::move(test));
  }
  return report;
}

std::string json_text(const RunReport& report) {
  std::string text;
  write_json_report(report, [&](std::string_view piece) { text += piece; });
  return text;
}

void write_as(benchmark::State& state, std::string (*format)(const RunReport&)) {
  const RunReport report = run_of(state.range(0));
  for ([[maybe_unused]] auto turn : state) benchmark::DoNotOptimize(format(report));
}

void read_json_text(benchmark::State& state) {
  const std::string text = json_text(run_of(state.range(0)));
  for ([[maybe_unused]] auto turn : state) benchmark::DoNotOptimize(parse_json_report(text));
}

void split_and_merge(benchmark::State& state) {
  constexpr int count = 16;
  const RunReport whole = run_of(state.range(0));
  std::vector<std::string_view> names;
  names.reserve(whole.tests.size());
  for (const Outcome& test : whole.tests) names.emplace_back(test.name);
  for ([[maybe_unused]] auto turn : state) {
    const std::vector<int> shards = split_evenly(names, count, times_in(whole));
    const std::string split = split_hash(names, shards);
    std::vector<ReportPart> parts;
    for (int index = 1; index <= count; ++index)
      parts.push_back({"", {.tests = {}, .shard = ShardRecord{index, count, "", split}}});
    for (std::size_t i = 0; i < names.size(); ++i) {
      RunReport& part = parts[static_cast<std::size_t>(shards[i] - 1)].report;
      part.tests.push_back(whole.tests[i]);
      if (part.shard) part.shard->assigned.emplace_back(names[i]);
    }
    if (!find_gaps(parts).empty()) state.SkipWithError("the shards have a gap");
    benchmark::DoNotOptimize(join_reports(std::move(parts)));
  }
}

#define SIZES RangeMultiplier(10)->Range(1000, 100'000)
BENCHMARK_CAPTURE(write_as, json, json_text)->SIZES;
BENCHMARK_CAPTURE(write_as, junit, junit_report)->SIZES;
BENCHMARK_CAPTURE(write_as, html, html_report)->SIZES;
BENCHMARK(read_json_text)->SIZES;
BENCHMARK(split_and_merge)->SIZES;

}  // namespace
}  // namespace assay::detail
