#include "launched.hpp"

namespace assay::samples {
namespace {

TEST_CALLERS(Mpiexec, GivesTheWorstCopysVerdict) {
  SampleProject project = listed_sample("integration/running/launched", {"-DSLOW=ON"});
  expect_the_worst_copys_verdicts(caller, project, "mpi");
}

TEST(Valgrind, StaysOnATestThatIsStartedAgain) {
  if (toolchain().flags.find("-fsanitize") != std::string::npos) {
    GTEST_SKIP() << "Valgrind cannot run a sanitized program";
  }
  const auto memcheck = [](SampleProject& project, const char* pattern) {
    return project.ctest({"-T", "memcheck", "-R", pattern});
  };
  const auto one_write = testing::HasSubstr("IPW - 1\n");
  SampleProject project = listed_sample("integration/running/launched", {"-DSLOW=ON"});
  const ToolRun clean = memcheck(project, "Writes.Well");
  EXPECT_EQ(clean.status, 0) << clean;
  EXPECT_THAT(clean.out, testing::Not(testing::HasSubstr("Defects")));
  EXPECT_THAT(memcheck(project, "threaded.Writes.Astray").out, one_write);
  EXPECT_THAT(memcheck(project, "program.Writes.Astray").out, one_write);

  for (const char* tracing : {"--trace-children=no", "--trace-children=yes"}) {
    const ToolRun run = run_tool({"valgrind", "--error-exitcode=9", tracing,
                                  project.executable("threaded"), "--assay_test=Writes.Astray"});
    EXPECT_NE(run.status, 0);
    EXPECT_THAT(run.text(), testing::HasSubstr("Invalid write of size 1"));
  }

  SampleProject grouped = listed_sample("integration/running/launched",
                                        {"-DSLOW=ON", "-DASSAY_CTEST_GROUPING=executable"});
  EXPECT_THAT(memcheck(grouped, "^threaded").out, one_write);
}

}  // namespace
}  // namespace assay::samples
