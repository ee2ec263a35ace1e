// The verdict and the failures of one test, however it ends and whoever starts it.
#include <csignal>
#include <set>

#include "callers.hpp"

namespace assay::samples {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

struct Ending {
  const char* test;
  Status status;
  std::vector<FailureKind> failures = {};
  const char* message = "no failure";
};

void expect_endings(const ToolRun& report, const std::vector<Ending>& endings) {
  const std::vector<Outcome> outcomes = report.tests();
  EXPECT_EQ(outcomes.size(), endings.size()) << report;
  for (const Ending& ending : endings) {
    SCOPED_TRACE(ending.test);
    const auto outcome = std::ranges::find(outcomes, ending.test, &Outcome::name);
    ASSERT_TRUE(outcome != outcomes.end());
    std::vector<FailureKind> kinds;
    for (const detail::Failure& failure : outcome->failures) kinds.push_back(failure.kind);
    EXPECT_EQ(outcome->status, ending.status);
    EXPECT_EQ(kinds, ending.failures);
    EXPECT_THAT(first_message(*outcome), HasSubstr(ending.message));
  }
}

TEST_CALLERS(Verdicts, EveryEndingLeavesAnOutcomeAndNoFolder) {
  using enum Status;
  using enum FailureKind;
  SampleProject project = endings_sample();
  const CallerRun run = run_with(caller, project, "^Ends");
  EXPECT_NE(run.status, 0);
  expect_endings(run.report,
                 {{"Ends.Passes", passed},
                  {"Ends.FailsACheck", failed, {assertion}, "2 + 2"},
                  {"Ends.FailsAnAssayCheck", failed, {assertion}, "0.1"},
                  {"Ends.FailsInAThread", failed, {assertion}, "in a thread"},
                  {"Ends.Throws", failed, {exception}, "out of cheese"},
                  {"Ends.Crashes", failed, {crash}, "SEGV"},
                  {"Ends.Aborts", failed, {crash}, "SIGABRT"},
                  {"Ends.OverflowsItsStack", failed, {crash}, ""},
                  {"Ends.IsKilled", failed, {crash}, "SIGKILL"},
                  {"Ends.Exits", failed, {exit}, "status 0 before the test had finished"},
                  {"Ends.ExitsWithoutHandlers", failed, {exit}, "status 0"},
                  {"Ends.FailsThenExits", failed, {assertion, exit}, "first"},
                  {"Ends.FailsThenCrashes", failed, {assertion, crash}, "first"},
                  {"Ends.ExitsWhileItsForkPasses", failed, {exit}, "status 0"},
                  {"Ends.ClosesEveryDescriptorThenFails", failed, {assertion}, "unheard"},
                  {"Ends.Skips", skipped},
                  {"Ends.FailsThenSkips", failed, {assertion}, "first"},
                  {"Ends.SkipsThenCrashes", failed, {crash}, "SIGABRT"},
                  {"Ends.PrintsOtherVerdictsThenExits", failed, {exit}, "status 0"},
                  {"Ends.PrintsASkipAndPasses", passed},
                  {"Ends.DISABLED_IsOff", disabled},
                  {"Ends.BlocksInARead", failed, {timeout}, "timeout: exceeded 200 ms"},
                  {"Ends.BlocksEverySignal", failed, {timeout}, "timeout: exceeded 200 ms"}});
  EXPECT_EQ(run.report.test("Ends.Skips").skip_reason, "no printer");
  EXPECT_THAT(run.report.out, testing::ContainsRegex(R"("passed": ?2,.*"skipped": ?1,)"));
  EXPECT_THAT(folders_left(), IsEmpty());
}

TEST_CALLERS(Verdicts, PlainGoogleTestGetsTheRightOnes) {
  using enum Status;
  using enum FailureKind;
  SampleProject project = endings_sample();
  const CallerRun run =
      run_with(caller, project, "Plain|SetUp|TearDown|^My|^Two|Leftovers|Erases|Death");
  expect_endings(
      run.report,
      {{"no_match/Plain.Test", failed, {error}, "did not run"},
       {"bad_flag/Plain.Test", failed, {exit}, "before the test had started"},
       {"skip_all/Plain.Test", skipped},
       {"set_up_fails/Plain.Test", failed, {assertion}, "set_up_fails"},
       {"tear_down_fails/Plain.Test", failed, {assertion}, "tear_down_fails"},
       {"prints/Plain.Test", passed},
       {"fails_at_exit/Plain.Test", failed, {exit}, "status 23 after the test had passed"},
       {"main_fails/Plain.Test", failed, {exit}, "status 3 after the test had passed"},
       {"main_hides_failure/Plain.Test", failed, {assertion}, "main_hides_failure"},
       {"listener_throws/Plain.Test", failed, {assertion}, "listener_throws"},
       {"listener_skips/Plain.Test", skipped},
       {"main_restarts/Plain.Test", passed},
       {"main_restarts/BadSetUp.Test", failed, {assertion}, "no server"},
       {"main_restarts/DeathTest.Threadsafe", passed},
       {"main_forks/Plain.Test", passed},
       {"main_forks/BadSetUp.Test", failed, {assertion}, "no server"},
       {"main_forks/DeathTest.Threadsafe", passed},
       {"main_runs_twice/Plain.Test", failed, {exit}, "status 0 before the test had finished"},
       {"test_restarts/Plain.Test", failed, {exit}, "status 0 before the test had finished"},
       {"skip_status/Plain.Test", skipped},
       {"skip_status/PlainProgram", skipped},
       {"skip_status/BadSetUp.Test", failed, {assertion}, "no server"},
       {"BadSetUp.Test", failed, {assertion}, "no server"},
       {"BadTearDown.Test", failed, {assertion}, "cannot stop the server"},
       {"GoodSetUp.First", passed},
       {"GoodSetUp.Second", passed},
       {"My/DISABLED_T/0.Test", disabled},
       {"Two/Points.AreOnTheDiagonal/0", passed},
       {"Two/Points.AreOnTheDiagonal/1", failed, {assertion}, "GetParam().y"},
       {"Leftovers.AreMade", passed},
       {"Leftovers.AreNeeded", failed, {assertion}, "access"},
       {"Erases.ItsFailure", passed},
       {"Erases.ItsFailureAndFailsAtExit", failed, {exit}, "status 5"},
       {"DeathTest.Fast", passed},
       {"DeathTest.Threadsafe", passed},
       {"DeathTest.Survives", failed, {assertion}, "failed to die"}});
  EXPECT_EQ(run.report.test("skip_all/Plain.Test").skip_reason, "no database");
}

TEST_CALLERS(Verdicts, NoCodeOfTheProgramsFindsOtherTestsMissing) {
  SampleProject project = endings_sample();
  const CallerRun run = run_with(caller, project, "Registry");
  EXPECT_EQ(run.status, 0) << run;
  EXPECT_EQ(run.report.tests().size(), 4U);
}

TEST_CALLERS(Verdicts, AnyNameRunsJustItsOwnTest) {
  SampleProject project = endings_sample();
  const std::vector<Outcome> outcomes = run_with(caller, project, "^Named").report.tests();
  std::vector<std::string> names;
  for (const Outcome& outcome : outcomes) {
    names.push_back(outcome.name.substr(std::string("Named.").size()));
    EXPECT_EQ(outcome.output, "ran=" + names.back() + "\n");
    EXPECT_EQ(outcome.status, names.back() == "a+b" ? Status::failed : Status::passed);
  }
  EXPECT_THAT(names, ElementsAre("a+b", "a-b", "a:b", "a*b", "a?b", "a;b", "a[b", "a]=]b", "a\"b",
                                 "a\\b", "${x}", "a b", "größe", "a/../b", std::string(300, 'n')));
}

TEST_CALLERS(Verdicts, GoogleTestsVariablesChangeNone) {
  SampleProject project = endings_sample();
  const CallerRun run =
      run_with(caller, project, "GoodSetUp|^Two|IsOff",
               {.env = {"GTEST_FILTER=None", "GTEST_TOTAL_SHARDS=9", "GTEST_SHARD_INDEX=8"}});
  EXPECT_EQ(verdicts_of(run.report), (Verdicts{{"GoodSetUp.First", Status::passed},
                                               {"GoodSetUp.Second", Status::passed},
                                               {"Ends.DISABLED_IsOff", Status::disabled},
                                               {"Two/Points.AreOnTheDiagonal/0", Status::passed},
                                               {"Two/Points.AreOnTheDiagonal/1", Status::failed}}));
}

TEST_CALLERS(Failures, HaveTheUsersLineAndARerunCommand) {
  SampleProject project = endings_sample();
  const CallerRun run =
      run_with(caller, project, "FailsA|Ends.Crashes|BlocksInARead|Ends.Aborts|Ends.Throws");
  for (const char* line : {"EXPECT_EQ(2 + 2", "EXPECT_CLOSE", "// crashes", "while (pipe(ends)"}) {
    EXPECT_THAT(run.text(), HasSubstr("\n" + place_of(project, "endings.cpp", line) + ": error: "));
  }
  EXPECT_THAT(run.report.test("Ends.Crashes").failures.at(0).stack,
              Contains(HasSubstr("write_through")));
  EXPECT_THAT(run.report.test("Ends.BlocksInARead").failures.at(0).stack,
              Contains(HasSubstr("block_in_read")));

  EXPECT_THAT(run.report.test("Ends.Aborts").failures.at(0).stack,
              ElementsAre(HasSubstr("Ends_Aborts_Test::TestBody")));
  const auto thrown = run.report.test("Ends.Throws").failures.at(0);
  EXPECT_THAT(thrown.message, HasSubstr("Its type is std::runtime_error."));
  EXPECT_THAT(thrown.stack, ElementsAre(HasSubstr("Ends_Throws_Test::TestBody")));

  const Outcome outcome = run.report.test("Ends.FailsACheck");
  EXPECT_THAT((std::set{outcome.failures.at(0).expected, outcome.failures.at(0).actual}),
              ElementsAre("4", "5"));
  for (const std::string& shown : Arguments{"clue=of a failing test", "a note", outcome.rerun}) {
    EXPECT_THAT(run.text(), HasSubstr(shown));
  }
  const ToolRun again = run_tool({"sh", "-c", outcome.rerun}, {.cwd = "/"});
  EXPECT_NE(again.status, 0);
  EXPECT_THAT(again.text(), HasSubstr("clue="));
  EXPECT_THAT(again.text(), Not(HasSubstr("Ends.Crashes")));
}

}  // namespace
}  // namespace assay::samples
