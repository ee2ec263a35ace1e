// What holds for one test, whoever starts it: its verdict, its surroundings and its limits.
#include <csignal>
#include <set>

#include "assay/outcome/archive.hpp"
#include "assay/program/process.hpp"
#include "assay/system/files.hpp"
#include "callers.hpp"

namespace assay::samples {
namespace {

namespace os = detail::os;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

SampleProject endings_sample() { return listed_sample("integration/running/sample"); }

std::string first_message(const Outcome& outcome) {
  return outcome.failures.empty() ? "no failure" : outcome.failures[0].message;
}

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
  const CallerRun run = run_with(caller, project, "FailsA|Ends.Crashes|BlocksInARead");
  for (const char* line : {"EXPECT_EQ(2 + 2", "EXPECT_CLOSE", "// crashes", "while (pipe(ends)"}) {
    EXPECT_THAT(run.text(), HasSubstr("\n" + place_of(project, "endings.cpp", line) + ": error: "));
  }
  EXPECT_THAT(run.report.test("Ends.Crashes").failures.at(0).stack,
              Contains(HasSubstr("write_through")));
  EXPECT_THAT(run.report.test("Ends.BlocksInARead").failures.at(0).stack,
              Contains(HasSubstr("block_in_read")));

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

TEST_CALLERS(Sandbox, EachTestHasItsOwn) {
  SampleProject project = endings_sample();
  const std::string long_folder = project.binary(std::string(120, 't'));
  os::make_folders(long_folder);
  const CallerRun run =
      run_with(caller, project, "^Sees", {.env = {"TMPDIR=" + long_folder}, .input = "typed"});
  EXPECT_EQ(run.status, 0) << run;
  const std::string first = run.report.test("Sees.First").output;
  const std::string second = run.report.test("Sees.Second").output;
  EXPECT_NE(printed(first, "process"), printed(second, "process"));
  EXPECT_NE(printed(first, "outcome"), printed(second, "outcome"));
  EXPECT_EQ(printed(first, "folder"), project.binary());
  EXPECT_EQ(printed(first, "package"), project.source());
  EXPECT_EQ(detail::from_json<Outcome>(os::read_file(printed(first, "outcome"))).name,
            "Sees.First");
}

TEST_CALLERS(Sandbox, NoProcessOutlivesItsTest) {
  SampleProject project = endings_sample();
  const CallerRun run = run_with(caller, project, "^Strays");
  EXPECT_EQ(verdicts_of(run.report), (Verdicts{{"Strays.AreLeftByAPass", Status::passed},
                                               {"Strays.AreLeftByACrash", Status::failed}}));
  for (const Outcome& outcome : run.report.tests()) {
    EXPECT_FALSE(is_alive(printed(outcome.output, "daemon")));
    EXPECT_THAT(outcome.strays, ElementsAre(HasSubstr("sleep 600")));
  }
}

TEST_CALLERS(Sandbox, AnOrphanThatEndsIsGoneWhileTheTestRuns) {
  SampleProject project = endings_sample();
  const CallerRun run = run_with(caller, project, "^Orphan");
  EXPECT_EQ(run.status, 0) << run;
}

/// Waiting.ForEver, once it waits.
Process start_waiting(Caller caller, const SampleProject& project) {
  Process process = start_on_path(
      tool_command(caller == Caller::ctest
                       ? Arguments{project.executable("endings"), "--assay_test=Waiting.ForEver"}
                       : Arguments{toolchain().assay, "run", "--no-capture", "-R", "Waiting"},
                   {.cwd = project.binary()}));
  process.wait_for_output("waiting=now");
  return process;
}

TEST_CALLERS(Sandbox, AnInterruptLeavesAnOutcomeAndNothingElse) {
  SampleProject project = endings_sample();
  for (const int signal : {SIGINT, SIGTERM}) {
    Process process = start_waiting(caller, project);
    process.signal(signal);
    const ProgramOutput output = process.wait();
    EXPECT_NE(output.status, 0);
    EXPECT_THAT(output.out, HasSubstr("interrupted"));
    EXPECT_FALSE(is_alive(printed(output.out, "process")));
    EXPECT_FALSE(is_alive(printed(output.out, "daemon")));
    EXPECT_THAT(folders_left(), IsEmpty());
    EXPECT_THAT(first_message(project.outcome("Waiting.ForEver")), HasSubstr("interrupted"));
  }
}

TEST_CALLERS(Sandbox, WhatAKilledSupervisorLeftIsSwept) {
  SampleProject project = endings_sample();
  // As ctest does at its own time limit.
  Process process = start_waiting(Caller::ctest, project);
  const std::string output = process.out();
  process.signal(SIGKILL);
  while (is_alive(std::to_string(process.id()))) continue;
  ASSERT_THAT(folders_left(), Not(IsEmpty()));

  EXPECT_EQ(run_with(caller, project, "Ends.Passes").status, 0);
  EXPECT_THAT(folders_left(), IsEmpty());
  EXPECT_FALSE(is_alive(printed(output, "process")));
  EXPECT_FALSE(is_alive(printed(output, "daemon")));
  EXPECT_EQ(project.outcome("Waiting.ForEver").status, Status::stale);
}

TEST_CALLERS(Outcomes, AnotherRunsIsNeverTaken) {
  SampleProject project = endings_sample();
  EXPECT_EQ(run_with(caller, project, "Told").status, 0);
  EXPECT_NE(run_with(caller, project, "Told", {.env = {"DO=exit"}}).status, 0);

  const std::string gate = project.source("gate");
  Process slow =
      start_on_path(tool_command({project.executable("endings"), "--assay_test=Told.WhatToDo"},
                                 {.env = {"DO=exit", "GATE=" + gate}}));
  slow.wait_for_output("running=now");
  EXPECT_EQ(run_with(caller, project, "Told").status, 0);
  project.write("gate", "");
  EXPECT_EQ(slow.wait().status, 1);
  EXPECT_EQ(project.outcome("Told.WhatToDo").status, Status::failed);
}

TEST(Outcomes, AreNotAskedOfADeathTestsProcess) {
  SampleProject project = endings_sample();
  const ToolRun run = project.run("stock", {"--gtest_filter=DeathTest.Thread*"},
                                  {.env = {"ASSAY_OUTCOME_FILE=" + project.source("unasked")}});
  EXPECT_EQ(run.status, 0) << run;
  EXPECT_FALSE(project.exists("unasked"));
}

TEST(Outcomes, GoWhereTheVariableSays) {
  SampleProject project = endings_sample();
  const Arguments test = {"--assay_test=Ends.FailsACheck"};
  EXPECT_THAT(project.run("endings", test).text(), Not(HasSubstr("\"status\"")));

  const std::string marker = "\n--- assay outcome ---\n";
  const std::string out = project.run("endings", test, {.env = {"ASSAY_OUTCOME_FILE=-"}}).out;
  ASSERT_THAT(out, HasSubstr(marker));
  EXPECT_EQ(detail::from_json<Outcome>(out.substr(out.find(marker) + marker.size())).name,
            "Ends.FailsACheck");

  project.run("endings", test, {.env = {"ASSAY_OUTCOME_FILE=" + project.source("outcome")}});
  EXPECT_EQ(detail::from_json<Outcome>(project.read("outcome")).status, Status::failed);
}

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

/// How many times the static initialisers ran, for four tests on one job.
std::size_t starts_in(const ToolRun& run) {
  EXPECT_EQ(run.status, 0) << run;
  std::set<std::string> starts;
  for (const Outcome& outcome : run.tests()) starts.insert(printed(outcome.output, "statics"));
  return starts.size();
}

TEST(WarmStart, IsTheDefault) {
  SampleProject project = endings_sample();
  EXPECT_EQ(starts_in(project.assay({"run", "--json", "-j1", "-R", "^nothing/"})), 1U);
  EXPECT_LE(starts_in(project.assay({"run", "--json", "-j2", "-R", "^nothing/"})), 2U);
  EXPECT_EQ(starts_in(project.assay({"run", "--json", "-j1", "-R", "^nothing/", "--fresh"})), 4U);
  EXPECT_EQ(starts_in(project.assay({"run", "--json", "-j1", "-R", "^fresh_start/"})), 4U);
}

TEST(WarmStart, RunsAUsersMainWholeInEachTest) {
  SampleProject project = endings_sample();
  const ToolRun run = project.assay({"run", "--json", "-j1", "-R", "^owns_folder/"});
  EXPECT_EQ(starts_in(run), 1U);
  for (const Outcome& outcome : run.tests()) {
    EXPECT_EQ(printed(outcome.output, "main"), printed(outcome.output, "process"));
  }
}

TEST(WarmStart, GivesAListenerInThePrintersPlaceEveryEvent) {
  SampleProject project = endings_sample();
  // One that declines to fork just before the tests, and one that forks before main.
  EXPECT_EQ(starts_in(project.assay({"run", "--json", "-j1", "-R", "^own_printer/"})), 2U);
}

TEST(WarmStart, GivesWayToStaticsThatLeaveSomethingToShare) {
  SampleProject project = endings_sample();
  for (const std::string quirk : {"thread", "child", "descriptor", "mapping", "file"}) {
    const ToolRun run = project.assay({"run", "--json", "-j1", "-R", "^" + quirk + "/"});
    EXPECT_EQ(starts_in(run), 4U) << run;
    EXPECT_THAT(run.err, HasSubstr("starts afresh"));
    EXPECT_EQ(run.err.find("starts afresh"), run.err.rfind("starts afresh")) << run;
  }
}

}  // namespace
}  // namespace assay::samples
