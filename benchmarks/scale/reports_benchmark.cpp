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

constexpr int shard_count = 16;

std::vector<std::string_view> names_in(const RunReport& report) {
  std::vector<std::string_view> names;
  names.reserve(report.tests.size());
  for (const Outcome& test : report.tests) names.emplace_back(test.name);
  return names;
}

void split_by_time(benchmark::State& state) {
  const RunReport whole = run_of(state.range(0));
  const std::vector<std::string_view> names = names_in(whole);
  for ([[maybe_unused]] auto turn : state) {
    benchmark::DoNotOptimize(split_hash(names, split_evenly(names, shard_count, times_in(whole))));
  }
}

/// All that `assay merge` does with the shards' files, up to writing a report.
void merge_shards(benchmark::State& state) {
  const RunReport whole = run_of(state.range(0));
  const std::vector<int> shards = split_evenly(names_in(whole), shard_count, times_in(whole));
  std::vector<std::string> files;
  for (int index = 1; index <= shard_count; ++index) {
    RunReport part;
    ShardRecord record{index, shard_count};
    for (std::size_t i = 0; i < shards.size(); ++i) {
      if (shards[i] == index)
        record.assigned.push_back(part.tests.emplace_back(whole.tests[i]).name);
    }
    part.shard = std::move(record);
    files.push_back(json_text(part));
  }
  for ([[maybe_unused]] auto turn : state) {
    std::vector<ReportPart> parts;
    parts.reserve(files.size());
    for (const std::string& file : files) parts.push_back({"", parse_json_report(file)});
    if (!find_gaps(parts).empty()) state.SkipWithError("the shards have a gap");
    benchmark::DoNotOptimize(join_reports(std::move(parts)));
  }
}

#define SIZES RangeMultiplier(10)->Range(1000, 100'000)
BENCHMARK_CAPTURE(write_as, json, json_text)->SIZES;
BENCHMARK_CAPTURE(write_as, junit, [](const RunReport& run) { return junit_report(run); })->SIZES;
BENCHMARK_CAPTURE(write_as, html, html_report)->SIZES;
BENCHMARK(read_json_text)->SIZES;
BENCHMARK(split_by_time)->SIZES;
BENCHMARK(merge_shards)->SIZES;

}  // namespace
}  // namespace assay::detail
