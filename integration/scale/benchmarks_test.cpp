// assay_add_benchmarks: the benchmarks as tests, and as measurements against a baseline.
#include <gmock/gmock.h>

#include "assay/system/files.hpp"
#include "assay/system/folder.hpp"
#include "sample_project.hpp"

namespace assay::samples {
namespace {

using detail::Status;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

// The times are set by hand, so that no test depends on the machine's speed.
const Files benchmark_sample = {
    {"CMakeLists.txt",
     "assay_add_benchmarks(speed SOURCES speed.cpp DATA cost ENVIRONMENT STEADY=1)\n"},
    {"cost", "1"},
    {"speed.cpp", R"cpp(
#include <benchmark/benchmark.h>
#include <unistd.h>
#include <cstdio>
#include <cstdlib>
#include <fstream>
       void Steady(benchmark::State& state) {
         for (auto _ : state) state.SetIterationTime(std::atof(std::getenv("STEADY")));
       }
       void Varies(benchmark::State& state) {
         double cost = 0;
         std::ifstream("cost") >> cost;
         if (cost == -1) return state.SkipWithError("no disk");
         if (cost == -2) std::abort();
         if (cost == -3) std::exit(0);
         for (auto _ : state) state.SetIterationTime(cost);
       }
       void Counts(benchmark::State& state) {
         for (auto _ : state) {
           if (std::getenv("SAMPLE_COUNTS") != nullptr) std::puts("an iteration");
           state.SetIterationTime(0.01);
         }
       }
       BENCHMARK(Steady)->UseManualTime();
       BENCHMARK(Varies)->UseManualTime();
       BENCHMARK(Counts)->Name("odd<a[1]>(b*c+d)^{e}|f")->UseManualTime();
       int main(int argc, char** argv) {
         std::printf("Speed, as process %d\n\n", getpid());
         benchmark::Initialize(&argc, argv);
         benchmark::RunSpecifiedBenchmarks();
         std::puts("Done");
       }
     )cpp"}};

class Benchmarks : public testing::Test {
 protected:
  Benchmarks() { detail::os::remove_tree(project.binary("benchmark-baseline")); }

  SampleProject project = SampleProject::shared(benchmark_sample);
};

TEST_F(Benchmarks, EachIsALabelledTestOfOneIteration) {
  const ToolRun run = project.ctest({"-L", "^benchmark$", "-V"}, {.env = {"SAMPLE_COUNTS=1"}});
  EXPECT_THAT(run.out, ContainsRegex("100% tests passed.* out of 3")) << run;
  EXPECT_THAT(project.outcome("odd<a[1]>(b*c+d)^{e}|f/manual_time").output,
              AllOf(HasSubstr("an iteration"), Not(ContainsRegex("an iteration.*an iteration"))));
}

TEST_F(Benchmarks, AreAllListedWhateverTheCallersFilter) {
  project.append("speed.cpp", "// Not yet listed.\n");
  for (const char* variable : {"BENCHMARK_FILTER=Steady", "ANY=thing"}) {
    EXPECT_EQ(project.assay({"list"}, {.env = {variable}}).out,
              "Steady/manual_time\nVaries/manual_time\nodd<a[1]>(b*c+d)^{e}|f/manual_time\n");
  }
}

TEST_F(Benchmarks, OneThatReportsAnErrorOrCrashesFailsBothWays) {
  for (const auto& [cost, cause] : {std::pair{"-1", "no disk"}, {"-2", "SIGABRT"}}) {
    project.write("cost", cost);
    const ToolRun run = project.assay({"run", "--json"});
    EXPECT_THAT(run.test("Varies/manual_time").failures.at(0).message, HasSubstr(cause));
    EXPECT_EQ(run.test("Steady/manual_time").status, Status::passed);

    const ToolRun measured = project.build("save-benchmark-baseline");
    EXPECT_NE(measured.status, 0) << measured;
    EXPECT_THAT(measured.out, HasSubstr(cause));
    EXPECT_FALSE(detail::os::exists(project.binary("benchmark-baseline/speed.json")));
  }
}

TEST_F(Benchmarks, OneThatExitsMidwayFails) {
  project.write("cost", "-3");
  EXPECT_EQ(project.assay({"benchmark"}).status, 1);
  EXPECT_EQ(project.assay({"run", "-R", "Varies"}).status, 1);
}

TEST_F(Benchmarks, TheTableMarksWhatChangedSinceTheBaseline) {
  EXPECT_THAT(project.build("run-benchmarks").checked().out, HasSubstr("There is no baseline"));
  EXPECT_THAT(detail::os::read_file(project.binary("benchmark-results/speed.json")),
              HasSubstr("\"repetitions\": 10"));
  project.build("save-benchmark-baseline").checked();
  project.write("cost", "1.5");
  EXPECT_THAT(project.build("run-benchmarks").checked().out,
              AllOf(ContainsRegex("Steady/manual_time +1.00 s +1.00 s +\\+0.0% +5.0%\n"),
                    ContainsRegex("Varies/manual_time +1.50 s +1.00 s +\\+50.0% +5.0% +SLOWER\n")));
}

TEST_F(Benchmarks, TheBaselineMayBeInAnotherFolder) {
  const std::string folder = project.source("my baseline");
  project.assay({"benchmark", "--baseline", folder, "--save-baseline"}).checked();
  EXPECT_TRUE(project.exists("my baseline/speed.json"));
  EXPECT_FALSE(detail::os::exists(project.binary("benchmark-baseline")));
  project.write("cost", "0.5");
  EXPECT_THAT(project.assay({"benchmark", "--baseline", folder}).checked().out,
              ContainsRegex("-50.0% +5.0% +FASTER"));
  EXPECT_EQ(project.assay({"benchmark", "--baseline", "benchmark-results"}).status, 2);
  EXPECT_THAT(project.assay({"benchmark", "--baseline", "mistyped"}).err, HasSubstr("mistyped"));
}

TEST_F(Benchmarks, AFilterSelectsButCannotReplaceTheBaseline) {
  EXPECT_THAT(project.assay({"benchmark", "-R", "Steady"}).checked().out, Not(HasSubstr("Varies")));
  EXPECT_EQ(project.assay({"benchmark", "-R", "Nothing"}).status, 2);
  EXPECT_EQ(project.assay({"benchmark", "--suite", "other"}).status, 2);
  EXPECT_EQ(project.assay({"benchmark", "-R", "Steady", "--save-baseline"}).status, 2);
}

}  // namespace
}  // namespace assay::samples
