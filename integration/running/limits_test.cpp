// What bounds a test or steers it: its time, its seed and its output.
#include "callers.hpp"

namespace assay::samples {
namespace {

using testing::HasSubstr;

TEST_CALLERS(Limits, TheInnermostWins) {
  SampleProject project = endings_sample();
  const ToolRun plain =
      run_with(caller, project, "^limited|ReadsItsOwn|InnerOne", {.env = {"LIMIT=90"}}).report;
  EXPECT_EQ(first_message(plain.test("limited/Waits.HalfASecond")), "timeout: exceeded 200 ms");
  EXPECT_EQ(first_message(plain.test("Limits.ReadsItsOwn")), "timeout: exceeded 90 ms");
  EXPECT_EQ(first_message(plain.test("Limits.HasAnInnerOne/inner")), "timeout: exceeded 70 ms");

  const ToolRun scaled =
      run_with(caller, project, "HasNone|LongOne|HasZero", {.env = {"ASSAY_TIMEOUT_SCALE=0.015"}})
          .report;
  EXPECT_EQ(first_message(scaled.test("Limits.HasNone")), "timeout: exceeded 900 ms");
  EXPECT_EQ(scaled.test("Limits.HasALongOne").status, Status::passed);
  EXPECT_EQ(scaled.test("Limits.HasZero").status, Status::passed);

  const Context tiny = {.env = {"ASSAY_TIMEOUT_SCALE=0.001"}};
  EXPECT_EQ(run_with(caller, project, "^unlimited", tiny).status, 0);
}

TEST(Limits, TheOptionReplacesTheDeclaredOneButNotTheCodes) {
  SampleProject project = endings_sample();
  const ToolRun run = project.assay({"run", "--json", "--timeout", "0.9", "-R", "HasNone|LongOne"});
  EXPECT_EQ(first_message(run.test("Limits.HasNone")), "timeout: exceeded 900 ms");
  EXPECT_EQ(run.test("Limits.HasALongOne").status, Status::passed);
  EXPECT_EQ(project.assay({"run", "--timeout", "0", "-R", "^limited"}).status, 0);
}

TEST_CALLERS(Limits, OfTheSystemChangeNoVerdict) {
  if (toolchain().flags.find("-fsanitize") != std::string::npos) {
    GTEST_SKIP() << "a sanitizer needs more address space than any limit";
  }
  if (toolchain().flags.find("--coverage") != std::string::npos) {
    GTEST_SKIP() << "gcov's own files are larger than the limit";
  }
  SampleProject project = endings_sample();
  EXPECT_EQ(run_with(caller, project, "^Bounds").status, 0);

  const Arguments command =
      caller == Caller::ctest
          ? Arguments{project.executable("endings"), "--assay_test=Ends.Passes"}
          : Arguments{toolchain().assay, "run", "--no-build", "-R", "Ends.Passes"};
  for (const char* limit : {"--fsize=500000", "--as=200000000"}) {
    Arguments words = {"prlimit", limit};
    words.insert(words.end(), command.begin(), command.end());
    const ToolRun run = run_tool(words, {.cwd = project.binary()});
    EXPECT_EQ(run.status, 0) << run;
  }
}

TEST_CALLERS(Seeds, AreShownWithAFailureThatUsedOne) {
  SampleProject project = endings_sample();
  const CallerRun picked = run_with(caller, project, "Seeded");
  const Outcome outcome = picked.report.test("Seeded.Fails");
  ASSERT_NE(outcome.seed, "");
  EXPECT_THAT(first_message(outcome), HasSubstr("with " + outcome.seed));
  EXPECT_THAT(picked.text(), HasSubstr("ASSAY_SEED=" + outcome.seed));
  EXPECT_NE(run_with(caller, project, "Seeded").report.test("Seeded.Fails").seed, outcome.seed);
  EXPECT_EQ(run_with(caller, project, "Seeded", {.env = {"ASSAY_SEED=7"}}).report.tests()[0].seed,
            "7");
}

TEST(Seeds, ThatAreNoNumberAreAnError) {
  SampleProject project = endings_sample();
  const Context wrong = {.env = {"ASSAY_SEED=seven"}};
  for (const ToolRun& run : {project.ctest({"-R", "Ends.Passes", "--output-on-failure"}, wrong),
                             project.assay({"run", "-R", "Ends.Passes"}, wrong)}) {
    EXPECT_NE(run.status, 0);
    EXPECT_THAT(run.text(), HasSubstr("ASSAY_SEED is 'seven'"));
  }
}

TEST(Seeds, AreKeptByARetry) {
  SampleProject project = endings_sample();
  const Outcome last =
      project.assay({"run", "--json", "--retries", "1", "-R", "Seeded"}).tests().at(0);
  EXPECT_EQ(last.attempts.at(0).seed, last.seed);
  EXPECT_EQ(project.assay({"run", "--json", "--seed", "9", "-R", "Seeded"}).tests().at(0).seed,
            "9");

  const ToolRun run = project.ctest({"-R", "Seeded", "--repeat", "until-pass:2", "-V"});
  const std::string line = "seed: " + project.outcome("Seeded.Fails").seed;
  EXPECT_NE(run.out.find(line), run.out.rfind(line)) << run;
}

TEST_CALLERS(Output, OfAGigabyteKeepsItsHeadAndTail) {
  SampleProject project = endings_sample();
  const CallerRun run = run_with(caller, project, "Floods");
  const std::string output = run.report.test("Floods.ItsOutput").output;
  EXPECT_TRUE(output.starts_with("first=line\n") && output.ends_with("last=line\n"));
  EXPECT_NE(output.find("bytes left out"), std::string::npos);
  EXPECT_LT(run.text().size(), 1U << 20);
}

}  // namespace
}  // namespace assay::samples
