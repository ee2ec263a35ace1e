// `assay interleave`, on the bugs and the correct tests of sample/.
#include <gmock/gmock.h>

#include <set>

#include "sample_project.hpp"

namespace assay::samples {
namespace {

using detail::FailureKind;
using detail::Outcome;
using detail::Status;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

struct Interleave : testing::Test {
  ToolRun interleave(Arguments arguments) {
    arguments.insert(arguments.begin(), {"interleave", "--json", "--seed", "1"});
    return project.assay(arguments);
  }
  /// Each schedule has its time, however busy the machine is.
  ToolRun try_all(const std::string& pattern, const std::string& schedules) {
    return interleave({"-R", pattern, "--schedules", schedules, "--time", "500"});
  }

  SampleProject project = SampleProject::shared(files_in("integration/interleave/sample"));
};

std::string message_of(const Outcome& outcome) {
  return outcome.failures.empty() ? "no failure" : outcome.failures.front().message;
}

TEST_F(Interleave, FindsEachBugWithFewStops) {
  const ToolRun run = try_all("^Bug\\.", "10000");
  EXPECT_EQ(run.status, 1);
  EXPECT_GE(run.tests().size(), 40U);
  std::set<FailureKind> kinds;
  for (const Outcome& bug : run.tests()) {
    ASSERT_EQ(bug.status, Status::failed) << bug.name << ": " << bug.skip_reason;
    kinds.insert(bug.failures.front().kind);
    EXPECT_THAT(message_of(bug),
                ContainsRegex("It fails (with no|when a thread is stopped (once|[2-4] times))"))
        << bug.name;
  }
  EXPECT_EQ(kinds, (std::set{FailureKind::assertion, FailureKind::exception, FailureKind::crash,
                             FailureKind::deadlock}));
  for (const char* name :
       {"Bug.PlainCounter", "Bug.AbaInAStack", "Bug.FlagSetWithoutLock", "Bug.RaceAfterMuchWork"})
    EXPECT_THAT(message_of(run.test(name)), HasSubstr("stopped once"));
  EXPECT_THAT(message_of(run.test("Bug.SpinsForALostCount")), testing::StartsWith("livelock"));
}

TEST_F(Interleave, RaisesNoFalseAlarm) {
  const ToolRun run = try_all("^(Mended|Calm)\\.", "60");
  EXPECT_EQ(run.status, 0);
  EXPECT_GE(run.tests().size(), 50U);
  for (const Outcome& test : run.tests()) {
    ASSERT_EQ(test.status, Status::passed)
        << test.name << ": " << test.skip_reason << message_of(test);
    EXPECT_EQ(test.schedules.value().count, 60);
  }
}

TEST_F(Interleave, TellsTheStoryAndReplaysIt) {
  const Outcome found = interleave({"-R", "^Bug.PlainCounter$"}).test("Bug.PlainCounter");
  EXPECT_THAT(message_of(found),
              ContainsRegex("thread . is stopped before it writes +twins.cpp:[0-9]+ +\\+\\+count;\n"
                            " +thread . reads and writes +twins.cpp"));
  EXPECT_THAT(message_of(found), testing::EndsWith("the main thread fails"));
  for (int i = 0; i < 3; ++i) {
    const Outcome again = run_tool({"sh", "-c", found.rerun + " --json"}).test("Bug.PlainCounter");
    EXPECT_EQ(message_of(again), message_of(found));
    EXPECT_EQ(again.schedules.value().count, 1);
  }
}

TEST_F(Interleave, SearchesOnWhenAScheduleNoLongerFails) {
  const ToolRun run = interleave({"-R", "^Bug.PlainCounter$", "--replay", "0-1.abc.0.2"});
  EXPECT_EQ(run.test("Bug.PlainCounter").status, Status::failed);
}

TEST_F(Interleave, NamesWhoWaitsForWhomInADeadlock) {
  const Outcome found = interleave({"-R", "^Bug.OppositeOrder$"}).test("Bug.OppositeOrder");
  ASSERT_THAT(message_of(found),
              HasSubstr("the main thread waits for thread 1 to end at twins.hpp:"));
  for (const char* line :
       {"thread 1 waits for a lock at twins.cpp:[0-9]+, which thread 2 holds since twins.cpp:",
        "thread 2 waits for a lock at twins.cpp:[0-9]+, which thread 1 holds since twins.cpp:"})
    EXPECT_THAT(message_of(found), ContainsRegex(line));
  EXPECT_EQ(found.failures.front().file, project.source("twins.cpp"));
}

TEST_F(Interleave, ReachesSuitesLibrariesRowsAndProperties) {
  const ToolRun run = try_all("^Found", "300");
  EXPECT_EQ(run.test("Found.WithTheSuitesThread").status, Status::failed);
  EXPECT_THAT(message_of(run.test("FoundIn.ASharedLibrary")), HasSubstr("library/tally.cpp:"));
  const Outcome table = run.test("FoundIn.ARow");
  ASSERT_EQ(table.children.size(), 2U);
  EXPECT_EQ(table.children[0].status, Status::passed);
  EXPECT_THAT(message_of(table.children[1].children.at(0)), HasSubstr("stopped once"));

  const Outcome property = run.test("FoundIn.AProperty");
  EXPECT_THAT(message_of(property),
              HasSubstr("amounts = { 100 }\n\nIt fails when a thread is stopped once"));
  EXPECT_FALSE(project.exists("regressions"));
  EXPECT_EQ(
      message_of(run_tool({"sh", "-c", property.rerun + " --json"}).test("FoundIn.AProperty")),
      message_of(property));
}

TEST_F(Interleave, SkipsWhatItCannotControlAndSaysWhy) {
  const ToolRun run = interleave({"-R", "^Skipped"});
  EXPECT_EQ(run.status, 0);
  EXPECT_EQ(run.test("Skipped.StartsNoThread").skip_reason, "it starts no thread");
  EXPECT_THAT(run.test("Skipped.ReadsAPipe").skip_reason, HasSubstr("blocks in a system call"));
  EXPECT_THAT(run.test("Skipped.WaitsForASignal").skip_reason, HasSubstr("a timer"));
  for (const char* name : {"Skipped.PollsAPipeBriefly", "Skipped.ReadsASocketBriefly"})
    EXPECT_THAT(run.test(name).skip_reason, HasSubstr("after a timeout of poll")) << name;
  EXPECT_THAT(run.test("Skipped.TimesAChildProcess").skip_reason, HasSubstr("not interleaved"));
}

TEST_F(Interleave, SaysHowManySchedulesItsTimeAllowed) {
  const ToolRun run = project.assay(
      {"interleave", "Mended.PlainCounter", "--schedules", "1000000000", "--time", "0.2"});
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(
      run.out,
      ContainsRegex("PASS  Mended.PlainCounter: [0-9,]+ schedules?, as many as its time allowed"));
}

TEST_F(Interleave, OpensTheScheduleInGdb) {
  for (const auto& [test, sign] : {std::pair{"Bug.PlainCounter", "AddTestPartResult"},
                                   {"FoundIn.ARow", "AddTestPartResult"},
                                   {"FoundIn.AProperty", "AddTestPartResult"},
                                   {"Bug.OppositeOrder", "no thread can go on. `thread"}}) {
    const ToolRun run =
        project.assay({"interleave", "--seed", "1", "--debug", test}, {.input = "run\nquit\n"});
    const std::size_t gdb = run.out.find("(gdb)");
    ASSERT_NE(gdb, std::string::npos) << run;
    EXPECT_THAT(run.out.substr(gdb) + run.err,
                testing::AllOf(HasSubstr(sign), HasSubstr("SIGTRAP")));
  }
}

TEST_F(Interleave, RefusesAWrongCallBeforeItBuilds) {
  for (const auto& [option, value] :
       {std::pair{"--schedules", "0"}, {"--time", "0"}, {"--replay", "0-1.2"}}) {
    const ToolRun run = interleave({option, value});
    EXPECT_EQ(run.status, 2);
    EXPECT_THAT(run.err, testing::AllOf(HasSubstr(option[2] == 'r' ? "is no schedule" : option),
                                        Not(HasSubstr("Building"))));
  }
}

}  // namespace
}  // namespace assay::samples
