// The reports of real runs: on a terminal, in a pipe, and as files that other tools read.
#include <gmock/gmock.h>

#include <assay/test.hpp>
#include <thread>

#include "assay/base/text.hpp"
#include "assay/system/entries.hpp"
#include "assay/system/files.hpp"
#include "sample_project.hpp"
#include "toolchain.hpp"

namespace assay::samples {
namespace {

namespace os = detail::os;
using testing::AllOf;
using testing::ContainsRegex;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

class Reports : public testing::Test {
 protected:
  ToolRun run(Arguments arguments, Arguments variables = {}) {
    arguments.insert(arguments.begin(), "run");
    variables.emplace_back("ASSAY_BUILD=0");
    return project.assay(arguments, {.env = variables});
  }

  /// What a terminal receives, by way of script(1).
  std::string run_on_terminal(const std::string& arguments, Arguments variables = {}) {
    variables.insert(variables.begin(), {"ASSAY_BUILD=0", "TERM=xterm", "SHELL=/bin/sh"});
    const std::string command = detail::shell_quote(toolchain().assay) + " run " + arguments;
    return run_tool({"script", "-qc", command, temp_dir() / "typescript"},
                    {.env = variables, .cwd = project.binary()})
        .out;
  }

  static ToolRun check_by_schema(const std::string& json) {
    return run_tool({"/usr/bin/python3", "-m", "jsonschema",
                     toolchain().checkout + "/docs/formats/report.schema.json"},
                    {.input = json});
  }

  static std::string scratch(const std::string& name) { return temp_dir() / name; }

  SampleProject project = SampleProject::shared(files_in("integration/reports/sample"));
};

TEST_F(Reports, APipeGetsPlainLinesAndNothingOfAPassingTest) {
  const ToolRun quiet = run({"-R", "Quiet"});
  EXPECT_EQ(quiet.status, 0) << quiet;
  EXPECT_THAT(quiet.out,
              AllOf(HasSubstr("SKIP  Quiet.Skips: no GPU here\n"), HasSubstr("% heads\n"),
                    EndsWith("\n2 passed, 0 failed, 1 skipped, 1 disabled\n")));
  EXPECT_THAT(quiet.text(), AllOf(Not(HasSubstr("Quiet.Passes")), Not(HasSubstr("chatter"))));

  const ToolRun bad = run({"-R", "Bad"});
  EXPECT_EQ(bad.status, 1) << bad;
  EXPECT_EQ(bad.text().find_first_of("\x1b\r"), std::string::npos) << bad;
  EXPECT_TRUE(detail::is_utf8(bad.text()));
  EXPECT_THAT(bad.out,
              AllOf(HasSubstr("\n" + project.source("shown.cpp") + ":20: error: "),
                    HasSubstr("  -one cat\n"), HasSubstr("    ::error::printed by the test\n"),
                    HasSubstr("FAIL  Bad.Rows[1]\n"), HasSubstr("4321"), HasSubstr("ASSAY_SEED=")));
}

TEST_F(Reports, TheRerunCommandRunsThatTestAgain) {
  const std::string text = run({"-R", "Quiet|Differs"}).out;
  const std::string label = "  rerun: ";
  const std::size_t start = text.find(label);
  ASSERT_NE(start, std::string::npos) << text;
  const std::string command(detail::lines(text.substr(start + label.size())).front());
  const ToolRun again = run_tool({"sh", "-c", command});
  EXPECT_NE(again.status, 0) << again;
  EXPECT_THAT(again.text(), AllOf(HasSubstr("one dog"), Not(HasSubstr("Quiet"))));
}

TEST_F(Reports, OnePassingRowDoesNotHideAFailedTestFromFailed) {
  EXPECT_EQ(run({"-R", "Bad.Rows"}).status, 1);
  EXPECT_EQ(run({"--run", "Bad/Rows/0"}).status, 0);
  EXPECT_EQ(project.assay({"list", "--failed", "-R", "Rows"}).out, "Bad.Rows\n");
}

TEST_F(Reports, ATerminalGetsALiveBarThatIsErasedBeforeTheSummary) {
  const std::string screen = run_on_terminal("-R 'Slow|Differs'");
  EXPECT_THAT(screen, AllOf(HasSubstr("] 0/2 "), ContainsRegex("[0-9] s  Slow.Lingers"),
                            HasSubstr("\x1b[1;31mFAIL")));
  const std::string after_last_erase = screen.substr(screen.rfind("\x1b[J"));
  EXPECT_THAT(after_last_erase,
              AllOf(Not(HasSubstr("/2 ")), HasSubstr("rerun:"), HasSubstr("1 failed")));
}

TEST_F(Reports, NoColorAndADumbTerminalAreHonoured) {
  EXPECT_THAT(
      run_on_terminal("-R Differs", {"NO_COLOR=1"}),
      AllOf(HasSubstr("] 0/1 "), HasSubstr("-one cat"), Not(ContainsRegex("\x1b\\[[0-9;]*m"))));
  EXPECT_THAT(run_on_terminal("-R Differs", {"TERM=dumb"}),
              AllOf(HasSubstr("1 failed"), Not(HasSubstr("\x1b"))));
}

TEST_F(Reports, JsonKeepsToItsSchemaAndIsAloneOnStandardOutput) {
  const ToolRun all = run({"--json", "--retries", "1", "--shard", "1/1", "-E", "Slow"},
                          {"SAMPLE_MARK=" + scratch("mark"), "GITHUB_ACTIONS=true"});
  EXPECT_THAT(all.err, HasSubstr("2 passed, 5 failed, 1 skipped, 1 flaky, 1 disabled\n"));
  EXPECT_THAT(all.out,
              testing::StartsWith(R"({"format":1,"passed":2,"failed":5,"skipped":1,"flaky":1,)"));
  const ToolRun checked = check_by_schema(all.out);
  EXPECT_EQ(checked.status, 0) << checked;
  EXPECT_NE(check_by_schema(detail::replace_all(all.out, "\"rerun\"", "\"again\"")).status, 0);
}

TEST_F(Reports, AnOutcomeFileKeepsToTheSchema) {
  project.ctest({"-R", "Bad.Rows"}, {.env = {"ASSAY_OUTCOME_FILE=" + scratch("outcome.json")}});
  const ToolRun checked = check_by_schema(os::read_file(scratch("outcome.json")));
  EXPECT_EQ(checked.status, 0) << checked;
}

TEST_F(Reports, JunitIsValidWhateverATestPrinted) {
  const std::string file = scratch("new folder/junit.xml");
  run({"--junit", file, "--retries", "1", "-E", "Slow"}, {"SAMPLE_MARK=" + scratch("mark")});
  const ToolRun checked = run_tool({"xmllint", "--noout", "--schema",
                                    toolchain().checkout + "/integration/reports/junit.xsd", file});
  EXPECT_EQ(checked.status, 0) << checked;
  const auto query = [&](const std::string& path) {
    return run_tool({"xmllint", "--xpath", "string(" + path + ")", file}).out;
  };
  EXPECT_THAT(
      query("//testcase[@name='Bad.PrintsEveryByte']/system-out"),
      AllOf(HasSubstr("]]></system-out>"), HasSubstr(R"(\x00\x01)"), HasSubstr(R"(\xfe\xff)")));
  EXPECT_THAT(query("//testcase[@name='Shaky.PassesSecondTime']/flakyFailure"),
              HasSubstr("first time"));
  EXPECT_EQ(query("count(//failure) = /testsuites/@failures"), "true\n");
}

TEST_F(Reports, JunitHasPlacesOnRequestAndWhereTheServiceTakesThem) {
  const std::string file = scratch("junit.xml");
  const auto place_of = [&](const std::string& name) {
    const std::string test = "//testcase[@name='" + name + "']";
    return run_tool(
               {"xmllint", "--xpath", "concat(" + test + "/@file, ':', " + test + "/@line)", file})
        .out;
  };
  const auto all =
      run({"--junit", file, "--json", "Shaky", "Rows"}, {"CI_PROJECT_DIR=" + project.source()});
  const detail::Outcome shaky = all.test("Shaky.PassesSecondTime");
  const std::string place = os::file_name(shaky.file) + ":" + std::to_string(shaky.line) + "\n";
  EXPECT_EQ(place_of(shaky.name), place);
  EXPECT_EQ(place_of("Bad.Rows[1]"), place_of("Bad.Rows"));
  run({"--junit", file, "--junit-places", "Shaky"});
  EXPECT_EQ(place_of(shaky.name), project.source(place));
}

TEST_F(Reports, ARepeatedTestKeepsToTheSchema) {
  const ToolRun checked = check_by_schema(run({"--json", "--repeat", "2", "Rows"}).out);
  EXPECT_EQ(checked.status, 0) << checked;
}

TEST_F(Reports, GithubGetsAnnotationsAndNoCommandFromATest) {
  EXPECT_THAT(run({"-R", "Differs"}).out, Not(HasSubstr("::error file")));
  const std::string text =
      run({"-R", "Differs"}, {"GITHUB_ACTIONS=true", "GITHUB_WORKSPACE=" + project.source()}).out;
  EXPECT_THAT(
      text,
      ContainsRegex(
          "\n::error file=shown.cpp,line=20,title=Bad.Differs::[^\n]*one dog[^\n]*\n"
          "::stop-commands::assay-[0-9a-f]+\n.*printed by the test.*\n::assay-[0-9a-f]+::\n"));
}

TEST_F(Reports, AFileThatCannotBeWrittenCostsNoOtherResult) {
  const ToolRun blocked =
      run({"-R", "Quiet", "--junit", temp_dir(), "--html", scratch("page.html")});
  EXPECT_EQ(blocked.status, 2) << blocked;
  EXPECT_THAT(blocked.err, HasSubstr("cannot write " + temp_dir().string()));
  EXPECT_THAT(blocked.out, HasSubstr("2 passed"));
  EXPECT_TRUE(os::exists(scratch("page.html")));

  const ToolRun shared =
      run({"-R", "Quiet", "--junit", scratch("both"), "--html", scratch("./both")});
  EXPECT_EQ(shared.status, 2) << shared;
  EXPECT_THAT(os::read_file(scratch("both")), HasSubstr("<testsuites"));
}

TEST_F(Reports, APipeOrAnOpenStreamIsWrittenToAndNeverReplaced) {
  const auto shell = [&](const std::string& line) {
    return run_tool({"sh", "-c", line, toolchain().assay, project.binary()},
                    {.env = {"ASSAY_BUILD=0"}, .cwd = temp_dir()});
  };
  const std::string quiet = R"("$0" run -B "$1" -R Quiet )";
  EXPECT_THAT(
      shell("mkfifo pipe; " + quiet + "--junit pipe >&2 & cat pipe; wait $! && test -p pipe")
          .checked()
          .out,
      EndsWith("</testsuites>\n"));

  os::publish_file(scratch("log"), "before\n");
  const ToolRun appended = shell("ln -s /proc/self/fd/1 own; " + quiet + "--junit own >> log");
  EXPECT_THAT(appended.checked().err, HasSubstr("2 passed"));
  EXPECT_THAT(os::read_file(scratch("log")),
              AllOf(testing::StartsWith("before\n<?xml"), EndsWith("</testsuites>\n")));
  EXPECT_THAT(shell(quiet + "--json --html own").err, HasSubstr("where --json goes"));
}

TEST(StaleReports, FollowATestsOwnSnapshotsRegressionsAndTranscript) {
  auto project = SampleProject::shared(
      {{"CMakeLists.txt", "assay_add_integration_tests(kept SOURCES kept.cpp TRANSCRIPTS a.t b.t)"},
       {"kept.cpp", R"(
      #include <assay/property.hpp>
      #include <assay/snapshot.hpp>
      TEST(A, One) { EXPECT_SNAPSHOT_FILE("same"); }
      TEST(A, Two) { EXPECT_SNAPSHOT_FILE("same"); }
      TEST_PROPERTY(A, Holds, (bool)) {})"},
       {"a.t", "  $ true\n"},
       {"b.t", "  $ true\n"},
       {"snapshots/kept/a-one-1.snap", "same"},
       {"snapshots/kept/a-two-1.snap", "same"}});
  project.assay({"run"}).checked();
  project.write("regressions/kept/a-holds-too", "1\n");
  EXPECT_EQ(project.assay({"report"}).status, 0);
  std::this_thread::sleep_for(std::chrono::milliseconds(10));
  project.remove("snapshots/kept/a-one-1.snap");
  project.write("regressions/kept/a-holds@1", "1\n");
  project.remove("a.t");
  EXPECT_THAT(project.assay({"report"}).out,
              AllOf(HasSubstr("A.One: snapshots/kept/a-one-1.snap has changed"),
                    HasSubstr("A.Holds: regressions/"), HasSubstr("a.t: a.t has changed"),
                    HasSubstr(" 3 stale")));
}

}  // namespace
}  // namespace assay::samples
