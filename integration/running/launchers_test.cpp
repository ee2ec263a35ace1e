// A launcher changes no verdict.
#include "launched.hpp"

namespace assay::samples {
namespace {

/// LeakSanitizer cannot work under a tracer.
const Context no_leak_check = {.env = {"ASAN_OPTIONS=detect_leaks=0"}};

SampleProject launched_sample() {
  SampleProject project = SampleProject::shared(files_in("integration/running/launched"));
  project.assay({"list", "--no-build"}, no_leak_check).checked();
  return project;
}

TEST_CALLERS(Launcher, MayTraceTheTestOrLoseItsStatus) {
  SampleProject project = launched_sample();
  for (const std::string target : {"gdb", "careless"}) {
    const CallerRun run = run_with(caller, project, "^" + target, no_leak_check);
    EXPECT_EQ(verdicts_of(run.report), (Verdicts{{target + ".Ends.Passes", Status::passed},
                                                 {target + ".Ends.Fails", Status::failed},
                                                 {target + ".Ends.Skips", Status::skipped},
                                                 {target + ".Ends.Exits", Status::failed}}))
        << run;
  }
}

TEST(Launcher, GivesTheVerdictWhenGdbIsAskedForTheStatus) {
  SampleProject project = launched_sample();
  const ToolRun run = run_tool({"gdb", "-nx", "-batch", "-return-child-result", "-ex", "run",
                                "--args", project.executable("gdb"), "--assay_test=Ends.Exits"},
                               no_leak_check);
  EXPECT_EQ(run.status, 1) << run;
}

TEST_CALLERS(Launcher, MayStartTwoCopies) {
  SampleProject project = launched_sample();
  expect_the_worst_copys_verdicts(caller, project, "twice");
}

TEST_CALLERS(Launcher, StartsAProgramTest) {
  SampleProject project = launched_sample();
  EXPECT_EQ(verdicts_of(run_with(caller, project, "^program", no_leak_check).report),
            (Verdicts{{"program.IsLaunched", Status::passed}}));
}

}  // namespace
}  // namespace assay::samples
