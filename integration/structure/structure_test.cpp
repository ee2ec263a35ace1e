// Rows, subtests, tests as values and MEMORY_LIMIT, under each caller. The sample's own tests check
// what can be seen from inside; these check the verdicts and the reports.
#include <gmock/gmock.h>

#include <assay/test.hpp>

#include "assay/base/text.hpp"
#include "assay/system/files.hpp"
#include "assay/system/folder.hpp"
#include "assay/system/process.hpp"
#include "sample_project.hpp"

namespace assay::samples {
namespace {

using detail::FailureKind;
using detail::Outcome;
using detail::Status;
using testing::AllOf;
using testing::HasSubstr;

SampleProject structure_sample() {
  return SampleProject::shared(files_in("integration/structure/sample"));
}

/// The verdict, then each child's last name part and shape: "failed(/a passed, /b failed)".
std::string shape_of(const Outcome& outcome) {
  std::vector<std::string> children;
  for (const Outcome& child : outcome.children) {
    children.push_back(child.name.substr(outcome.name.size()) + ' ' + shape_of(child));
  }
  const std::string verdict(name_of(outcome.status));
  return children.empty() ? verdict : verdict + '(' + detail::join(children, ", ") + ')';
}

const std::map<std::string, std::string>& expected_shapes() {
  static const std::map<std::string, std::string> shapes = {
      {"Rows.Pass", "passed([0] passed, [1] passed)"},
      {"Rows.Mixed", "failed([first] failed, [second one] skipped, [third] passed)"},
      {"Rows.SkipOne", "passed([0] skipped, [1] passed)"},
      {"Rows.Throw", "failed([0] failed, [1] passed)"},
      {"Rows.None", "failed"},
      {"Rows.NoTable", "failed"},
      {"Rows.SameName", "failed"},
      {"Rows.HaveTheirOwnProcesses", "passed([0] passed, [1] passed, [2] passed)"},
      {"Rows.MoveOnly", "passed([0] passed)"},
      {"Rows.HaveTheirOwnFolders", "passed([0] passed, [1] passed, [2] passed)"},
      {"Rows.HaveSubtests",
       "failed([0] failed(/is one failed, /is small passed), "
       "[1] passed(/is one passed, /is small passed))"},
      {"Subtests.RunInPlaceAndInOrder", "passed(/a passed(/inner passed), /b passed)"},
      {"Subtests.Mixed",
       "failed(/outer failed(/fatal failed, /fine passed), /throws failed, /skips skipped, "
       "/fine passed)"},
      {"Subtests.SkipOne", "passed(/skips skipped, /runs passed)"},
      {"Subtests.SameName", "failed"},
      {"Subtests.SlashInName", "failed"},
      {"Subtests.WorkWithThreads", "failed(/threaded failed, /after passed)"},
      {"Subtests.FromSeveralThreads", "passed"},
      {"Values.RunChangesTheCallersMemory", "passed"},
      {"Subtests.HaveTheirOwnFolders", "passed(/first passed, /second passed)"},
      {"Subtests.WaitForEveryChild", "passed(/alone passed, /beside a thread passed)"},
      {"Subtests.CloseWhatTheTestOpened", "passed(/pipe passed, /lock passed, /everything passed)"},
      {"Subtests.FailInTheirForks", "failed(/forks failed, /after passed)"},
      {"Subtests.SeeOnlyTheirOwnFailures", "failed(/fails failed, /after passed)"},
      {"Ends.Rows", "failed([0] failed, [1] passed, [2] failed, [3] failed, [4] passed)"},
      {"Ends.RowsAtExit", "failed([0] failed, [1] passed)"},
      {"Ends.RowsWithALibrarysMock", "failed([0] failed, [1] passed)"},
      {"Ends.RowsWithMocks", "failed([0] failed, [1] passed, [2] passed, [3] passed, [4] failed)"},
      {"Ends.SubtestsWithNoExitHandlers", "failed(/_exit failed, /_Exit failed, /after passed)"},
      {"Ends.OnlyASubtest", "failed(/crash failed)"},
      {"Ends.Subtests",
       "failed(/before failed, /crash failed, /outer failed(/hang failed, /fine passed), "
       "/exit failed, /after passed)"},
      {"Ends.NestedSubtests",
       "failed(/outer failed(/crash failed, /middle failed(/exit failed, /fails failed), "
       "/hang failed, /fine passed), /after passed)"},
      {"Ends.SubtestsOfRows",
       "failed([0] failed(/first failed, /second passed), "
       "[1] passed(/first passed, /second passed))"},
      {"Ends.WithAPipeOpen", "failed(/crash failed, /hang failed, /pipe passed)"},
      {"Ends.BeforeSubtestsThatNeedAThread",
       "failed(/outer failed(/crash failed, /asks passed), /asks passed)"},
      {"Ends.BeforeASubtestThatWaitsForAChild", "failed(/crash failed, /waits passed)"},
      {"registered/passes", "passed"},
      {"registered/fails", "failed"},
      {"registered/inner/skips", "skipped"},
      {"Values.BuildingRunsNothingAndACopyEqualsItsOriginal", "passed"},
      {"Values.RunGoesOnInOrderAndFailsNothingAroundIt", "passed"},
      {"Values.ALimitIsForEachTestAndTheInnerOneWins", "passed"},
      {"Values.ACaseCountIsForEachTestAndTheInnerOneWins", "passed"},
      {"Values.EachGeneratedCaseHasANewFolder", "passed"},
      {"Values.ASkipSkipsAWholeProperty", "skipped"},
      {"Seams.AnInstalledTestRunnerIsAskedWhileItLives", "passed"},
      {"Seams.ARunnerChoosesRows", "passed([chosen] passed)"},
      {"Seams.AnInstalledPropertyRunnerSeesCasesDrawsAndTheInput", "passed"},
      {"Scratch.OwnsAFolderAndRefusesNamesThatLeaveIt", "passed"},
      {"Scratch.RemovalFollowsNoSymlinkAndCopesWithReadOnlyFolders", "passed"},
      {"Assertions.HoldWithoutAllocating", "passed"},
      {"Assertions.EachRefusesWhatItShould", "passed"},
      {"Assertions.EvaluateTheirArgumentsOnce", "passed"}};
  return shapes;
}

/// All the messages and notes of a test and of its children.
std::string words_of(const Outcome& outcome) {
  std::string words = detail::join(outcome.notes, "\n");
  for (const detail::Failure& failure : outcome.failures) words += failure.message + '\n';
  for (const Outcome& child : outcome.children) words += words_of(child);
  return words;
}

std::vector<Named<bool>> supervised_callers() {
  return {named("ctest", true), named("assay run", false)};
}

ToolRun run_label(SampleProject& project, bool ctest, const std::string& label) {
  return ctest ? project.ctest({"-j", "4", "-L", label, "--output-on-failure"})
               : project.assay({"run", "-j", "4", "-L", label});
}

TEST_EACH(Structure, HasItsVerdictsUnder, (bool ctest), supervised_callers()) {
  SampleProject project = structure_sample();
  const ToolRun run = run_label(project, ctest, "^structure$");
  EXPECT_NE(run.status, 0);
  const ToolRun report = project.assay({"report", "--json"});
  const auto kind_of = [&](const std::string& name) {
    return report.test(name).failures.at(0).kind;
  };

  subtest("verdicts", [&] {
    for (const auto& [name, shape] : expected_shapes()) {
      const Outcome outcome = report.test(name);
      EXPECT_THAT(shape_of(outcome), testing::StartsWith(shape)) << name << '\n'
                                                                 << words_of(outcome);
    }
    EXPECT_EQ(report.test("Subtests.FromSeveralThreads").children.size(), 4U);
  });

  subtest("reports", [&] {
    EXPECT_THAT(run.text(), AllOf(HasSubstr("Rows.Mixed[first]"), HasSubstr("unwanted"),
                                  HasSubstr("Subtests.Mixed/outer/fatal")));
    EXPECT_EQ(report.test("Rows.Mixed[second one]").skip_reason, "not this row");
    EXPECT_EQ(report.test("Subtests.Mixed/skips").skip_reason, "not this subtest");
    EXPECT_EQ(kind_of("Rows.Throw[0]"), FailureKind::exception);
    EXPECT_EQ(kind_of("Subtests.Mixed/throws"), FailureKind::exception);
    EXPECT_THAT(words_of(report.test("Rows.None")), HasSubstr("no rows"));
    EXPECT_THAT(words_of(report.test("Rows.NoTable")), HasSubstr("no table today"));
    EXPECT_THAT(words_of(report.test("Subtests.SameName")), HasSubstr("twin"));
    EXPECT_THAT(words_of(report.test("Subtests.SlashInName")), HasSubstr("a/b"));
  });

  subtest("a crash, hang or exit is the failure of its own part", [&] {
    EXPECT_EQ(kind_of("Ends.Rows[0]"), FailureKind::crash);
    EXPECT_EQ(kind_of("Ends.Rows[2]"), FailureKind::timeout);
    EXPECT_EQ(kind_of("Ends.Rows[3]"), FailureKind::exit);
    EXPECT_EQ(report.test("Ends.Subtests/before").failures.size(), 1U);
    EXPECT_EQ(kind_of("Ends.Subtests/crash"), FailureKind::crash);
    EXPECT_EQ(kind_of("Ends.Subtests/outer/hang"), FailureKind::timeout);
    EXPECT_EQ(kind_of("Ends.Subtests/exit"), FailureKind::exit);
    EXPECT_THAT(report.test("Ends.OnlyASubtest").failures, testing::IsEmpty());
    EXPECT_EQ(kind_of("Ends/registered"), FailureKind::timeout);
  });
}

/// The shape of `name`, from the lines that the bare binary printed for it and for its parts.
std::string printed_shape(const std::string& output, const std::string& name) {
  const std::map<std::string_view, Status> marks = {
      {"[       OK ] ", Status::passed},  {"  ok      ", Status::passed},
      {"[  FAILED  ] ", Status::failed},  {"  failed  ", Status::failed},
      {"[  SKIPPED ] ", Status::skipped}, {"  skipped ", Status::skipped}};
  Outcome test{.name = name, .status = Status::stale};
  for (const std::string_view line : detail::lines(output)) {
    for (const auto& [mark, status] : marks) {
      if (!line.starts_with(mark) || line.find(" ms)") == line.npos) continue;
      const std::string part(line.substr(mark.size(), line.rfind(" (") - mark.size()));
      const auto is_in = [&](const Outcome& outer) {
        return part.starts_with(outer.name + '/') || part.starts_with(outer.name + '[');
      };
      if (part == name) test.status = status;
      if (!is_in(test)) continue;
      Outcome* parent = &test;
      while (!parent->children.empty() && is_in(parent->children.back())) {
        parent = &parent->children.back();
      }
      parent->children.push_back({.name = part, .status = status});
    }
  }
  return shape_of(test);
}

/// The tests whose process ends in a subtest, or in a test of `assay::run`.
const std::vector<std::string> ending_their_process = {
    "Ends.SubtestsWithNoExitHandlers",
    "Ends.OnlyASubtest",
    "Ends.Subtests",
    "Ends.NestedSubtests",
    "Ends.WithAPipeOpen",
    "Ends.BeforeSubtestsThatNeedAThread",
    "Ends.BeforeASubtestThatWaitsForAChild",
    "Values.RunGoesOnInOrderAndFailsNothingAroundIt"};

TEST(Structure, TheBareBinaryGivesTheSameVerdictsAndLeavesNoFolder) {
  const ToolRun run = structure_sample().run(
      "structure",
      {"--gtest_filter=-Ends.registered:CutOff.*:" + detail::join(ending_their_process, ":")},
      {.env = {"TMPDIR=" + temp_dir().string()}});
  note(run.text());
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.text(), testing::Not(HasSubstr("framework.cpp")));
  for (const auto& [full_name, shape] : expected_shapes()) {
    std::string name = full_name;
    if (std::ranges::count(ending_their_process, name) > 0) continue;
    // GoogleTest's names have a dot after the suite.
    if (name.find('.') == std::string::npos) name[name.find('/')] = '.';
    EXPECT_THAT(printed_shape(run.out, name), testing::StartsWith(shape)) << name;
  }
  EXPECT_THAT(run.out, AllOf(HasSubstr("unwanted"), HasSubstr(" FAILED TESTS")));
  EXPECT_THAT(detail::os::list_folder(temp_dir()), testing::IsEmpty());
}

TEST(Structure, TheBareBinaryEndsAtACrashAndNamesTheCommandThatFinishesTheTest) {
  const Context own_folder = {.env = {"TMPDIR=" + temp_dir().string()}};
  SampleProject project = structure_sample();
  const ToolRun run = project.run("structure", {"--gtest_filter=Ends.NestedSubtests"}, own_folder);
  EXPECT_NE(run.status, 0);
  EXPECT_THAT(run.out, AllOf(HasSubstr("crashed with SIGSEGV"), HasSubstr("outer/crash"),
                             HasSubstr("[  FAILED  ] Ends.NestedSubtests")));
  const std::size_t command = run.out.find("ASSAY_SEED=");
  ASSERT_NE(command, std::string::npos) << run;
  const ToolRun finished = run_tool(
      {"sh", "-c", std::string(detail::lines(std::string_view(run.out).substr(command))[0])},
      own_folder);
  EXPECT_EQ(printed_shape(finished.out, "Ends.NestedSubtests"),
            expected_shapes().at("Ends.NestedSubtests"));
}

TEST(Structure, TheBareBinaryFailsAnExitInASubtest) {
  const Context own_folder = {.env = {"TMPDIR=" + temp_dir().string()}};
  SampleProject project = structure_sample();
  std::vector<std::string> tests = {"CutOff.*ClosesEverything*", "CutOff.*Quickly"};
  // Only the link can see an `_exit`.
  if (detail::os::can_fork())
    tests.insert(tests.end(), {"CutOff.*OffTheMainThread", "CutOff.*AtOnce"});
  for (const std::string& test : tests) {
    EXPECT_EQ(project.run("structure", {"--gtest_filter=" + test}, own_folder).status, 1) << test;
  }
}

Context tracing() { return {.env = {"TRACE=" + (temp_dir() / "trace").string()}}; }
std::string trace() { return detail::os::read_file_if_present(temp_dir() / "trace").value_or(""); }

TEST(Structure, ListingEvaluatesNoRows) {
  SampleProject project = structure_sample();
  EXPECT_THAT(project.run("structure", {"--gtest_list_tests"}, tracing()).out, HasSubstr("Pass"));
  project.assay({"list"}, tracing()).checked();
  project.ctest({"-N"}, tracing()).checked();
  project.assay({"run", "-R", "Rows.MoveOnly"}, tracing()).checked();
  EXPECT_EQ(trace(), "");
  project.assay({"run", "-R", "Rows.Pass"}, tracing()).checked();
  EXPECT_THAT(trace(), HasSubstr("evaluated"));
}

TEST_EACH(Structure, ARowThatWasAnnouncedRunsOrFailsUnder, (bool ctest), supervised_callers()) {
  SampleProject project = structure_sample();
  const ToolRun run = ctest ? project.ctest({"-R", "Shrinking"}, tracing())
                            : project.assay({"run", "--fresh", "-R", "Shrinking"}, tracing());
  const Outcome outcome = project.outcome("Rows.Shrinking");
  ASSERT_EQ(outcome.children.size(), 3U) << run;
  for (std::size_t row = 0; row < 3; ++row) {
    const bool ran = trace().find("row " + std::to_string(row + 1)) != std::string::npos;
    EXPECT_EQ(outcome.children[row].status, ran ? Status::passed : Status::failed);
  }
}

TEST(Structure, AssayRunRunsRowsInParallel) {
  structure_sample()
      .assay({"run", "-j", "2", "-R", "Parallel", "--timeout", "20"}, tracing())
      .checked();
  EXPECT_TRUE(detail::os::exists(temp_dir() / "trace1"));
}

struct Selection {
  std::string levels;
  std::string test;
  std::string shape;
};

TEST(Structure, RunSelectsByLevel) {
  SampleProject project = structure_sample();
  for (const auto& [levels, test, shape] : std::vector<Selection>{
           {"Rows/Mixed/third", "Rows.Mixed", "passed([third] passed)"},
           {"Rows/Mixed/first|third", "Rows.Mixed", "failed([first] failed, [third] passed)"},
           {"Rows/HaveSubtests/0/small", "Rows.HaveSubtests",
            "passed([0] passed(/is small passed))"},
           {"Subtests/Mixed/fine", "Subtests.Mixed", "passed(/fine passed)"},
           {"Subtests/Mixed/outer", "Subtests.Mixed",
            "failed(/outer failed(/fatal failed, /fine passed))"},
           {"Sub.*/Mix/outer/fine", "Subtests.Mixed", "passed(/outer passed(/fine passed))"},
           {"Subtests/BesideARun/own", "Subtests.BesideARun", "passed(/own passed)"},
           {"registered/passes", "registered/passes", "passed"}}) {
    const ToolRun run =
        project.assay({"run", "--json", "--run", levels}, {.env = {"ASSAY_BUILD=0"}});
    EXPECT_EQ(run.tests().size(), 1U) << levels;
    EXPECT_EQ(shape_of(run.test(test)), shape) << levels;
    EXPECT_EQ(run.status, shape.starts_with("passed") ? 0 : 1) << levels;
  }
}

TEST(Structure, RunLeavesTheOtherSubtestsUnrun) {
  structure_sample().assay({"run", "--run", "Subtests/Mixed/fine"}, tracing()).checked();
  EXPECT_EQ(trace(), "fine\n");
}

TEST(Structure, ARunPatternThatSelectsNothingIsAnError) {
  SampleProject project = structure_sample();
  for (const char* levels : {"Nothing", "Rows/(", "Rows/Mixed/nothing", "Subtests/Mixed/nothing",
                             "Subtests/Mixed/fine/nothing"}) {
    const ToolRun run = project.assay({"run", "--run", levels});
    EXPECT_EQ(run.status, 2) << run;
  }
}

TEST(Structure, RunWorksFromAnyMainWithTheDefaultLimit) {
  const ToolRun run =
      structure_sample().run("own_main", {}, {.env = {"ASSAY_TIMEOUT_SCALE=0.005"}});
  EXPECT_EQ(run.err, "");
  EXPECT_THAT(run.out, AllOf(testing::StartsWith("1 passed\nthrows: "), HasSubstr("thrown"),
                             HasSubstr("is late: timeout: exceeded 300 ms"),
                             HasSubstr("error: timeout: exceeded 300 ms\n  in hangs")));
  EXPECT_EQ(run.status, 1);
}

TEST(Structure, TheCompilerWarnsOfAReportThatIsNotRead) {
  const ToolRun build = structure_sample().build("unread");
  EXPECT_NE(build.status, 0);
  EXPECT_THAT(build.text(), AllOf(HasSubstr("unread.cpp:3"), HasSubstr("nodiscard")));
}

TEST(Sanitized, ATestThatLeaksUpdatesNothing) {
  SampleProject project = structure_sample();
  const ToolRun run =
      project.assay({"update", "-R", "Leaks"}, {.env = {"LEAK=1", "ASAN_OPTIONS=detect_leaks=1"}});
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.out, HasSubstr("ERROR: LeakSanitizer"));
  EXPECT_FALSE(project.exists("snapshots"));
  project.assay({"update", "-R", "Leaks"}).checked();
  EXPECT_EQ(project.read("snapshots/sanitized/leaks-besideasnapshot-1.snap"), "kept");
}

TEST(Structure, TheAssertionsTakeStdExpected) { structure_sample().run("expected").checked(); }

TEST_EACH(MemoryLimit, BoundsATestAndItsDescendantsUnder, (bool ctest), supervised_callers()) {
  SampleProject project = structure_sample();
  EXPECT_NE(run_label(project, ctest, "^(memory|sanitized)$").status, 0);
  const ToolRun report = project.assay({"report", "--json"});
  for (const std::string suite : {"Memory", "Sanitized"}) {
    subtest(suite, [&] {
      const Outcome within = report.test(suite + ".Within");
      EXPECT_EQ(within.status, Status::passed) << words_of(within);
      EXPECT_THAT(within.peak_memory_bytes, AllOf(testing::Gt(48 << 20), testing::Lt(128 << 20)));
      EXPECT_EQ(report.test(suite + ".OnlyReserved").status, Status::passed);
      for (const char* name : {".Beyond", ".BeyondForAMoment", ".BeyondInDescendants"}) {
        const Outcome beyond = report.test(suite + name);
        ASSERT_EQ(beyond.failures.size(), 1U) << name;
        EXPECT_EQ(beyond.failures[0].kind, FailureKind::memory) << name;
        EXPECT_GT(beyond.peak_memory_bytes, 128 << 20) << name;
      }
    });
  }
}

}  // namespace
}  // namespace assay::samples
