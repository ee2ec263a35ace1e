// A test's surroundings: its folder, its processes and its outcome file.
#include <csignal>

#include "assay/outcome/archive.hpp"
#include "assay/program/process.hpp"
#include "assay/system/files.hpp"
#include "callers.hpp"

namespace assay::samples {
namespace {

namespace os = detail::os;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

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

}  // namespace
}  // namespace assay::samples
