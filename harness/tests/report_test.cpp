#include <gmock/gmock.h>

#include "assay/base/error.hpp"
#include "assay/base/text.hpp"
#include "assay/outcome/archive.hpp"
#include "error_text.hpp"
#include "report/details.hpp"
#include "report/formats.hpp"
#include "report/progress.hpp"
#include "report/readable.hpp"

namespace assay::detail {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using testing::SizeIs;

Outcome reported(std::string name, Status status, std::string message = {}) {
  Outcome outcome{.name = std::move(name), .module = "m", .status = status, .duration_ms = 12};
  if (!message.empty()) {
    outcome.failures = {{FailureKind::assertion, std::move(message), "/work space/a.cpp", 7}};
  }
  return outcome;
}

TEST(Details, GiveALongComparisonOfGoogleTestsADiff) {
  const std::string start =
      R"({ ("one, two", 1), ("a long key, with a comma", 2), ("another long key", 3), )";
  Failure failure{.message = "Expected equality of these values:",
                  .expected = start + R"(("last", 4) })",
                  .actual = start + R"(("last", 5) })"};
  EXPECT_THAT(visible(failure).diff, HasSubstr("\n-  (\"last\", 4),\n+  (\"last\", 5),\n"));
  failure.expected = "4";
  failure.actual = "5";
  EXPECT_EQ(visible(failure).diff, "");
}

RunReport mixed_run() {
  Outcome skipped = reported("A.Skips", Status::skipped);
  skipped.skip_reason = "no GPU";
  Outcome failed = reported("A.Fails", Status::failed, "the text differs");
  failed.failures[0].diff = "@@ -1 +1 @@\n-one cat\n+one dog\n";
  failed.output = "\x1b[31mloading\x1b[0m\r\n";
  failed.notes = {"user 7"};
  failed.seed = "42";
  failed.rerun = "assay run -R A.Fails";
  Outcome flaky = reported("A.Flaky", Status::flaky);
  flaky.attempts = {reported("A.Flaky", Status::failed, "lost a race")};
  Outcome labelled = reported("A.Property", Status::passed);
  labelled.property = PropertyRecord{.cases = 200, .labels = {{"empty", 50}}};
  Outcome table = reported("A.Table", Status::failed);
  table.children = {reported("A.Table[0]", Status::passed),
                    reported("A.Table[1]", Status::failed, "odd:\n  3")};
  table.rerun = table.children[1].rerun = "assay run -R A.Table";
  return {.tests = {failed, reported("A.Quiet", Status::passed), skipped, flaky, labelled, table,
                    reported("A.Old", Status::stale), reported("A.Off", Status::disabled)},
          .duration_ms = 1500};
}

std::string text_of(const RunReport& report, bool coloured = false) {
  std::string text;
  write_text_report(report, Palette(coloured), [&](std::string_view piece) { text += piece; });
  return text;
}

std::string json_of(const RunReport& report) {
  std::string text;
  write_json_report(report, [&](std::string_view piece) { text += piece; });
  return text;
}

TEST(ClosingList, HasOnlyTheFirstParagraphOfAFailure) {
  const Outcome failed = reported("A.B", Status::failed, "Expected:\n\n  a\n  b\n\nCase 3 failed:");
  EXPECT_THAT(text_of({.tests = {failed, failed}}), HasSubstr("A.B: Expected: a b\n"));
}

TEST(Readable, SpellsOutWhatATerminalOrXmlCannotTake) {
  EXPECT_EQ(visible("é\t\n"), "é\t\n");
  EXPECT_EQ(visible({"\0\x1b\r\x7f", 4}), R"(\x00\x1b\x0d\x7f)");
  EXPECT_EQ(visible("\xff\xc3"), R"(\xff\xc3)");
  EXPECT_EQ(visible("\xc2\x9b\xef\xbf\xbf\xed\xa0\x80"), R"(\xc2\x9b\xef\xbf\xbf\xed\xa0\x80)");
  EXPECT_EQ(visible_line("a\nb"), R"(a\nb)");
  EXPECT_EQ(visible_output("\xff\x1b[1;31mred\x1b[m\r\n\x1b[2J"), "\\xffred\n\\x1b[2J");
}

TEST(Readable, ShortensByCharacters) {
  EXPECT_EQ(shortened("ééé", 3), "ééé");
  EXPECT_EQ(shortened("éééé", 3), "éé…");
  EXPECT_EQ(shortened("a", 0), "");
}

TEST(Readable, DurationsNeverRoundIntoTheNextUnit) {
  EXPECT_EQ(duration_text(0.44), "0.4 ms");
  EXPECT_EQ(duration_text(999.7), "1.00 s");
  EXPECT_EQ(duration_text(119'800), "2 min 0 s");
}

TEST(TextReport, ShowsTheNoticesOfAPropertyThatPassed) {
  Outcome passed = reported("A.Property", Status::passed);
  passed.property = PropertyRecord{.cases = 2, .notices = "regressions/m/a has no draws\n"};
  EXPECT_THAT(text_of({.tests = {passed}}), testing::HasSubstr("regressions/m/a has no draws"));
}

TEST(TextReport, PutsFailuresLastAndSaysNothingOfAPlainPass) {
  EXPECT_EQ(text_of(mixed_run()), R"(SKIP  A.Skips: no GPU
PASS  A.Property: 200 cases
       25.0% empty

FLAKY A.Flaky (m, 12 ms, attempt 2)
  attempt 1 failed: lost a race
/work space/a.cpp:7: error: lost a race

FAIL  A.Fails (m, 12 ms)
/work space/a.cpp:7: error: the text differs
  @@ -1 +1 @@
  -one cat
  +one dog
  note: user 7
  seed: 42
  output:
    loading
  rerun: assay run -R A.Fails

FAIL  A.Table (m, 12 ms)
FAIL  A.Table[1]
/work space/a.cpp:7: error: odd:
    3
  rerun: assay run -R A.Table

STALE A.Old: no outcome from this build
FAIL  A.Fails: the text differs
FAIL  A.Table: A.Table[1]: odd: 3
8 tests in 1.50 s
2 passed, 2 failed, 1 skipped, 1 flaky, 1 stale, 1 disabled
)");
}

TEST(TextReport, ColourChangesNoWord) {
  const std::string coloured = text_of(mixed_run(), true);
  EXPECT_THAT(coloured, Not(HasSubstr("-one cat")));
  EXPECT_EQ(visible_output(coloured), text_of(mixed_run()));
}

TEST(TextReport, AnInterruptedRunDoesNotListEveryTest) {
  const RunReport report{.tests = std::vector(1000, reported("A.B", Status::stale)),
                         .interrupted = true};
  EXPECT_THAT(text_of(report), EndsWith("and 950 more stale\n1000 tests, interrupted\n"
                                        "0 passed, 0 failed, 0 skipped, 1000 stale\n"));
}

TEST(RunVerdict, OnlyFailedStaleAndInterruptedAreBad) {
  for (const Status status : {Status::passed, Status::skipped, Status::flaky, Status::disabled}) {
    EXPECT_TRUE(succeeded({.tests = {reported("A", status)}}));
  }
  EXPECT_FALSE(succeeded({.tests = {reported("A", Status::failed)}}));
  EXPECT_FALSE(succeeded({.tests = {reported("A", Status::stale)}}));
  EXPECT_FALSE(succeeded({.tests = {reported("A", Status::passed)}, .interrupted = true}));
}

TEST(JsonReport, ReadsBackWhatItWrote) {
  RunReport report = mixed_run();
  report.tests[0].output = R"(], "tests": [{"a": "\"}, \)";
  report.shard = ShardRecord{2, 3, "b", "s", {"tests", "]"}};
  report.interrupted = true;
  report.jobs = 4;
  const RunReport read = parse_json_report(json_of(report));
  EXPECT_EQ(read.tests.at(0).output, report.tests[0].output);
  EXPECT_EQ(read.shard.value().assigned, report.shard->assigned);
  EXPECT_EQ(json_of(read), json_of(report));
  EXPECT_THAT(parse_json_report(json_of({})).tests, SizeIs(0));
}

TEST(JsonReport, ReadsAnyLayout) {
  const RunReport read = parse_json_report(
      "\xef\xbb\xbf{\r\n \"later\": {\"tests\": [1]}, \"tests\" : [\r\n {\"name\": \"A\", "
      "\"status\": "
      "\"passed\"} ,\r\n{\"name\": \"B\"} ],\r\n\r\n \"format\": 1, \"passed\": 2}\r\n");
  ASSERT_THAT(read.tests, SizeIs(2));
  EXPECT_EQ(read.tests[0].status, Status::passed);
  EXPECT_EQ(read.tests[1].status, Status::failed);
}

TEST(JsonReport, RefusesWhatIsNoReport) {
  const std::string whole = json_of(mixed_run());
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"\n", "empty"},
      {whole.substr(0, whole.size() / 2), "not JSON"},
      {whole + whole, "not JSON"},
      {to_json(reported("A", Status::passed)), "no \"tests\""},
      {R"({"format": 2, "tests": []})", "\"format\" is not 1"},
      {R"({"format": 1, "tests": [{"name": "A"},]})", "test 2: not JSON"},
      {R"({"format": 1, "tests": [{"status": "passed"}]})", "test 1 has no name"},
      {R"({"format": 1, "tests": [{"name": "A", "status": "fine"}]})", "test 1: /status"}};
  for (const auto& [text, cause] : cases) {
    EXPECT_THAT(error_text([json = text] { parse_json_report(json); }), HasSubstr(cause));
  }
}

TEST(JunitReport, ShowsNothingAsPassedThatDidNotPass) {
  EXPECT_THAT(
      junit_report(mixed_run()),
      AllOf(HasSubstr(R"(<testsuite name="m" tests="10" failures="4" errors="0" skipped="2")"),
            HasSubstr(R"(<failure message="no outcome from this build" type="stale">)"),
            HasSubstr(R"(<failure message="A.Table[1]: odd: 3" type="failed">)"),
            HasSubstr(R"(<flakyFailure message="lost a race" type="assertion">)"),
            HasSubstr(R"(<skipped message="no GPU" />)"),
            HasSubstr(R"(<skipped message="disabled" />)")));
}

TEST(GithubAnnotations, PlaceEachFailureFromTheWorkspace) {
  const std::string text = github_annotations(mixed_run(), "/work space");
  EXPECT_THAT(
      lines(text),
      ElementsAre("::error file=a.cpp,line=7,title=A.Fails::error: the text differs%0A  @@ -1 "
                  "+1 @@%0A  -one cat%0A  +one dog",
                  "::error file=a.cpp,line=7,title=A.Table[1]::error: odd:%0A    3",
                  "::error title=A.Old::no outcome from this build",
                  "::warning file=a.cpp,line=7,title=A.Flaky::error: lost a race"));
}

TEST(GithubAnnotations, KeepATestsWordsAsText) {
  EXPECT_EQ(github_annotations(
                {.tests = {reported("a::b,c", Status::failed, "5%\r\n::add-mask::x")}}, "/work"),
            "::error file=/work space/a.cpp,line=7,title=a%3A%3Ab%2Cc::error: 5%25\\x0d%0A  "
            "::add-mask::x\n");
}

TEST(GithubAnnotations, StopAtTenWithEachTestsFirstFailureFirst) {
  RunReport report{.tests = std::vector(30, reported("A.Old", Status::stale))};
  Outcome loud = reported("A.Loud", Status::failed, "no");
  loud.failures.resize(12);
  report.tests.push_back(loud);
  report.tests.insert(report.tests.end(), 9, reported("A.Bad", Status::failed, "no"));
  const std::string text = github_annotations(report, "");
  ASSERT_THAT(lines(text), SizeIs(11));
  EXPECT_THAT(std::string(lines(text)[9]), HasSubstr("A.Bad"));
  EXPECT_EQ(lines(text)[10], "::notice title=Assay::The log has 41 more.");
}

class ProgressWords : public testing::Test {
 protected:
  ProgressWords() { board.start(4, 2, start); }

  const ProgressBoard::Time start = ProgressBoard::Time(1h);
  ProgressBoard board{Palette(false)};
};

TEST_F(ProgressWords, OnlyFailuresAndFlakyTestsAreNews) {
  for (const Outcome& test : mixed_run().tests) board.finish(test);
  EXPECT_EQ(board.take_news(),
            "Running 4 tests with 2 jobs\nFAIL  A.Fails (12 ms)\nFLAKY A.Flaky (12 ms)\nFAIL  "
            "A.Table (12 ms)\n");
  EXPECT_FALSE(board.has_news());
}

TEST_F(ProgressWords, ASlowTestIsNamedLessAndLessOften) {
  board.take_news();
  board.occupy(1, "A.Slow", start);
  board.occupy(2, "A.Done", start);
  board.vacate(2);
  for (auto now = start; now < start + 40s; now += 100ms) {
    board.remark_on_slow_tests(now);
    board.remark_on_count(now);
  }
  EXPECT_EQ(board.take_news(),
            "SLOW  A.Slow (over 10 s)\nSLOW  A.Slow (over 30 s)\n"
            "0 of 4 done after 30.00 s: 0 passed, 0 failed, 0 skipped\n");
}

TEST_F(ProgressWords, TheBarListsTheRunningTestsOldestFirst) {
  board.finish(reported("A.Done", Status::passed));
  board.occupy(1, "A.Young", start + 11s);
  board.occupy(2, "A.Old", start);
  EXPECT_THAT(board.live_lines({}, start + 12s),
              ElementsAre("[======                  ] 1/4  1 passed, 0 failed, 0 skipped  12 s",
                          "   12.0 s  SLOW A.Old", "    1.0 s  A.Young"));
}

TEST_F(ProgressWords, TheBarFitsASmallTerminal) {
  for (int job = 1; job <= 64; ++job) board.occupy(job, "Suite.AVeryLongNameIndeed", start);
  EXPECT_THAT(
      board.live_lines({.columns = 24, .rows = 5}, start),
      ElementsAre("0/4  0 passed, 0 faile…", "    0.0 s  Suite.AVery…", "           and 63 more"));
}

}  // namespace
}  // namespace assay::detail
