#include <gmock/gmock.h>

#include <algorithm>
#include <random>

#include "assay/base/error.hpp"
#include "assay/base/text.hpp"
#include "benchmark/measurements.hpp"
#include "scale/merge.hpp"
#include "scale/relocation.hpp"
#include "scale/split.hpp"

namespace assay::detail {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

RecordedTimes recorded(const std::map<std::string, double>& milliseconds) {
  RecordedTimes times;
  for (const auto& [name, ms] : milliseconds) add_time(times, {.name = name, .duration_ms = ms});
  return times;
}

TEST(ShardOption, TakesOnlyKOfN) {
  EXPECT_EQ(parse_shard("2/3").index, 2);
  EXPECT_EQ(parse_shard("2/3").count, 3);
  for (const char* wrong :
       {"", "1", "0/3", "4/3", "1/0", "-1/3", "a/b", "1/2/3", "1/99999999999"}) {
    EXPECT_THROW(parse_shard(wrong), Error) << wrong;
  }
}

TEST(ShardSplit, DealsByNameWhenThereAreNoTimes) {
  EXPECT_THAT(split_evenly({"a", "b", "c", "d", "e"}, 2, {}), ElementsAre(1, 2, 1, 2, 1));
  EXPECT_THAT(split_evenly({"b", "a"}, 5, {}), ElementsAre(2, 1));
}

TEST(ShardSplit, EvensOutRecordedTimes) {
  const RecordedTimes times = recorded({{"a", 1000}, {"b", 1000}, {"c", 9000}, {"d", 1000}});
  EXPECT_THAT(split_evenly({"a", "b", "c", "d", "new"}, 2, times), ElementsAre(2, 2, 1, 2, 2));
}

TEST(ShardSplit, ATestThatNeverRanHasNoTime) {
  const RunReport report{.tests = {{.name = "a", .status = Status::passed, .duration_ms = 1.5},
                                   {.name = "b", .status = Status::stale}}};
  EXPECT_EQ(times_in(report), (RecordedTimes{{stable_hash("a"), 1500}}));
}

TEST(ShardSplit, DoesNotDependOnTheOrderOfTheTests) {
  std::vector<std::string_view> names = {"a", "b", "c", "d", "e", "f", "g"};
  const auto hash = [&](int count) {
    return split_hash(names, split_evenly(names, count, recorded({{"c", 7}, {"f", 0.007}})));
  };
  const std::string first = hash(3);
  std::ranges::reverse(names);
  EXPECT_EQ(hash(3), first);
  EXPECT_NE(hash(2), first);
  EXPECT_NE(split_hash({"a", "b"}, {1, 2}), split_hash({"a", "b"}, {2, 1}));
}

ReportPart shard_part(int index, int count, const std::vector<std::string>& names) {
  RunReport report{.tests = {},
                   .duration_ms = 10.0 * index,
                   .jobs = 2,
                   .shard = ShardRecord{index, count, "build", "split", names}};
  for (const std::string& name : names) report.tests.push_back({.name = name, .job = 1});
  return {std::to_string(index) + ".json", report};
}

class ShardGaps : public testing::Test {
 protected:
  std::vector<ReportPart> parts = {shard_part(2, 3, {"b"}), shard_part(1, 3, {"a", "c"}),
                                   shard_part(3, 3, {})};
};

TEST_F(ShardGaps, AWholeRunHasNoneAndJoinsInOrder) {
  EXPECT_THAT(find_gaps(parts), IsEmpty());
  parts[2].report.interrupted = true;
  const RunReport whole = join_reports(parts);
  std::vector<std::string> placed;
  for (const Outcome& test : whole.tests) placed.push_back(test.name + std::to_string(test.job));
  EXPECT_THAT(placed, ElementsAre("a1", "b3", "c1"));
  EXPECT_EQ(whole.duration_ms, 30);
  EXPECT_TRUE(whole.interrupted);
  EXPECT_FALSE(whole.shard);
}

TEST_F(ShardGaps, AShardIsMissingOrDoubled) {
  parts[2] = parts[0];
  parts[2].file = "copy.json";
  EXPECT_THAT(find_gaps(parts), ElementsAre("shard 2/3 is doubled: it is in 2.json and copy.json",
                                            "shard 3/3 is missing"));
  EXPECT_THAT(find_gaps({shard_part(2, 2'000'000'000, {})}),
              ElementsAre("shard 1/2000000000 is missing",
                          "shards 3/2000000000 to 2000000000/2000000000 are missing"));
}

TEST_F(ShardGaps, ATestIsMissingDoubledOrForeign) {
  parts[1].report.tests = {{.name = "a"}, {.name = "a"}, {.name = "b"}};
  EXPECT_THAT(find_gaps(parts), ElementsAre("the test a is doubled in 1.json (shard 1/3)",
                                            "the test b does not belong in 1.json (shard 1/3)",
                                            "the test c is missing from 1.json (shard 1/3)"));
}

TEST_F(ShardGaps, AShardIsFromAnotherRun) {
  parts[1].report.shard.value().build = "other";
  parts[2].report.shard.value().split = "other";
  parts.push_back(shard_part(4, 4, {}));
  parts.push_back({"whole.json", {}});
  EXPECT_THAT(find_gaps(parts),
              ElementsAre(HasSubstr("1.json (shard 1/3) is from another build than 2.json"),
                          HasSubstr("3.json (shard 3/3) split the tests in another way"),
                          "4.json is shard 4/4, but 2.json is shard 2/3",
                          "2.json is a shard, but whole.json is not"));
}

TEST_F(ShardGaps, ReportsThatAreNoShardsMayNotShareATest) {
  for (ReportPart& part : parts) part.report.shard.reset();
  EXPECT_THAT(find_gaps(parts), IsEmpty());
  parts[2].report.tests = {{.name = "b"}};
  EXPECT_THAT(find_gaps(parts), ElementsAre("the test b is doubled: it is in 2.json and 3.json"));
}

TEST(PackPaths, MoveWhereverAWholePathStands) {
  Relocation places("/my src", "/my src/build");
  places.include("/data/big");
  places.include("/my src/inside");
  EXPECT_EQ(places.apply("/my src/build/a", "P"), "P/build/a");
  EXPECT_EQ(places.apply("--in=/my src:/data/big/x,file:///my src/inside", "P"),
            "--in=P/source:P/other/data/big/x,file://P/source/inside");
  EXPECT_EQ(places.apply("/my src/builder", "P"), "P/source/builder");
  for (const char* other : {"/my src2", "/usr/my src", "/data/bigger", "/data"}) {
    EXPECT_EQ(places.apply(other, "P"), other);
  }
  EXPECT_EQ(places.place_of("/usr/lib/libz.so"), "/other/usr/lib/libz.so");
}

TEST(BenchmarkResults, AreGatheredByBenchmarkInDeclaredOrder) {
  const auto measured = parse_measurements(R"({"benchmarks": [
    {"run_name": "b", "family_index": 1, "run_type": "iteration", "real_time": 2, "time_unit": "us"},
    {"run_name": "a", "family_index": 0, "run_type": "aggregate", "aggregate_name": "mean", "real_time": 9},
    {"run_name": "a", "family_index": 0, "run_type": "aggregate", "aggregate_name": "median", "real_time": 7},
    {"run_name": "b", "family_index": 1, "run_type": "iteration", "real_time": 4, "time_unit": "us",
     "rate": NaN,
     "speed": -Infinity
    },
    {"run_name": "b", "family_index": 1, "run_type": "aggregate", "aggregate_name": "median", "real_time": 3},
    {"run_name": "c", "family_index": 2, "error_occurred": true, "error_message": "no disk"}]})");
  ASSERT_EQ(measured.size(), 3U);
  EXPECT_THAT(measured[0].nanoseconds, ElementsAre(7));
  EXPECT_THAT(measured[1].nanoseconds, ElementsAre(2000, 4000));
  EXPECT_EQ(measured[2].problem, "no disk");
  EXPECT_THROW(parse_measurements("{}"), Error);
}

TEST(BenchmarkTable, MarksAChangeOnlyBeyondTheNoise) {
  const std::vector<double> steady = {99, 100, 101};
  const std::vector<Measurement> baseline = {{"slower", steady},
                                             {"faster", steady},
                                             {"slight", steady},
                                             {"noisy", steady},
                                             {"once", {100}}};
  const std::vector<Measurement> current = {{"slower", {1190, 1200, 1210}},
                                            {"faster", {79, 80, 81}},
                                            {"slight", {103, 104, 105}},
                                            {"noisy", {90, 120, 150}},
                                            {"once", {200}},
                                            {"added", {2.5e9}},
                                            {"broken", {}, "no disk"},
                                            {"absent"}};
  EXPECT_EQ(measurement_table(current, baseline, Palette(false)),
            R"(benchmark       time   baseline    change    noise
slower       1.20 us     100 ns  +1100.0%    13.2%  SLOWER
faster       80.0 ns     100 ns    -20.0%     5.0%  FASTER
slight        104 ns     100 ns     +4.0%     5.0%
noisy         120 ns     100 ns    +20.0%    37.2%
once          200 ns     100 ns   +100.0%  (too few repetitions to judge)
added         2.50 s        new
broken     FAILED: no disk
absent       skipped
)");
}

TEST(BenchmarkTable, NoiseAloneIsSeldomMarkedAndARealChangeNearlyAlways) {
  std::mt19937 random(1);
  const auto samples = [&](double centre) {
    std::vector<double> times(10);
    std::ranges::generate(times, [&] { return std::normal_distribution(centre, 8.0)(random); });
    return times;
  };
  int false_alarms = 0;
  int found = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    false_alarms +=
        compare_times(samples(100), samples(100)).verdict == Comparison::Verdict::within_noise ? 0
                                                                                               : 1;
    found +=
        compare_times(samples(100), samples(140)).verdict == Comparison::Verdict::slower ? 1 : 0;
  }
  EXPECT_LT(false_alarms, 10);
  EXPECT_GT(found, 950);
}

}  // namespace
}  // namespace assay::detail
