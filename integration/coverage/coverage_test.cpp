// `assay coverage`, with this build's compiler.
#include "browser.hpp"
#include "coverage_checks.hpp"

namespace assay::samples {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class CoverageOf : public testing::Test {
 protected:
  void git(Arguments words) const {
    words.insert(words.begin(), {"git", "-c", "user.name=A", "-c", "user.email=a@example.org"});
    run_tool(words, {.cwd = project.source()}).checked();
  }

  SampleProject project = coverage_sample();
};

TEST_F(CoverageOf, CrashesPropertiesAndProgramsGoesToTheirTests) {
  expect_every_ending_is_counted(project);
}

TEST_F(CoverageOf, TheSampleEqualsGcovrs) {
  if (!detail::os::find_on_path("gcovr")) GTEST_SKIP() << "gcovr is not on PATH";
#ifdef __clang__
  expect_totals_of_gcovr(project, "llvm-cov-" + std::to_string(__clang_major__) + " gcov");
#else
  expect_totals_of_gcovr(project, "gcov-" + std::to_string(__GNUC__));
#endif
}

TEST_F(CoverageOf, OwnSourcesOnlyIsSummedUpAndWritten) {
  const std::string lcov = temp_dir() / "new é" / "lcov.info";
  const ToolRun run = project.assay({"coverage", "Triangle", "--lcov", lcov, "-v"});
  EXPECT_EQ(run.status, 0) << run;
  EXPECT_THAT(run.out, AllOf(testing::ContainsRegex("  0.0% +0/1 +-  src/unused.cpp  not run: 1\n"),
                             HasSubstr("left out helper.cpp: a test"),
                             HasSubstr("left out third_party/vendored.cpp: a dependency"),
                             HasSubstr("none of these tests needs them: unneeded\n")));
  const std::string text = detail::os::read_file(lcov);
  EXPECT_THAT(
      text,
      AllOf(HasSubstr("SF:" + project.source("src/sh é.cpp\n")), HasSubstr("FNDA:1,corners(int)\n"),
            HasSubstr("DA:7,1\nDA:9,0\nDA:10,0\nDA:13,0\n"), Not(HasSubstr("checks_test.cpp")),
            Not(HasSubstr("vendored.cpp")), Not(HasSubstr("/usr/"))));
  EXPECT_EQ(project.assay({"coverage", "Triangle", "--fail-under", "90"}).status, 1);
  EXPECT_THAT(run_tool({"find", project.binary("CMakeFiles"), "-name", "*.gc??"}).out,
              testing::IsEmpty());
}

TEST_F(CoverageOf, ADiffListsTheChangedLinesThatNoTestRan) {
  project.write("src/unused.cpp", "int other;\n");
  git({"init", "-q"});
  git({"add", "."});
  git({"commit", "-qm", "first"});
  project.write("src/unused.cpp", "int unused() { return 1; }\r\n");
  project.replace("src/sh é.cpp", "return 0;", "return 0;  // ran");
  project.replace("src/sh é.cpp", "// shared", "// did not");
  project.write("src/new.cpp", "int in_no_target() { return 1; }\n");
  const ToolRun run = project.assay({"coverage", "plain", "--diff", "HEAD", "--fail-under", "33"});
  EXPECT_EQ(run.status, 0) << run;
  EXPECT_THAT(
      run.out,
      testing::EndsWith("\nsrc/new.cpp: changed, but these tests are built with no code from it\n"
                        "src/sh é.cpp:3: not run: return 2;  // did not\n"
                        "src/unused.cpp:1: not run: int unused() { return 1; }\n"
                        "33.3% of changed lines (1 of 3)\n"));
  EXPECT_EQ(project.assay({"coverage", "plain", "--diff", "HEAD", "--fail-under", "34"}).status, 1);
  EXPECT_THAT(project.assay({"coverage", "--diff=--output=x"}).err, HasSubstr("knows no commit"));
}

TEST_F(CoverageOf, EachLineIsOnThePageWithItsTests) {
  if (const std::string why = browser_obstacle("chromium"); !why.empty()) GTEST_SKIP() << why;
  const std::string page = temp_dir() / "coverage.html";
  project.assay({"coverage", "Good", "--html", page}).checked();
  const ToolRun run = read_page("sources", page);
  EXPECT_EQ(run.status, 0) << run;
}

TEST_F(CoverageOf, AWrongCallNamesItsCause) {
  const std::string file = temp_dir() / "both";
  const std::vector<std::pair<Arguments, const char*>> calls = {
      {{"--who", "src/shapes.cpp"}, "takes FILE:LINE"},
      {{"--who", "shapes.cpp:2"}, "has no code"},
      {{"--who", "checks_test.cpp:6"}, "none of the files"},
      {{"--fail-under", "101"}, "up to 100"},
      {{"--run", "Good/Triangle/typo"}, "no row or subtest"},
      {{"--omit", "."}, "none of the project's own"},
      {{"--lcov", file, "--html", file}, "both name"}};
  for (auto [words, cause] : calls) {
    words.insert(words.begin(), {"coverage", "Triangle"});
    const ToolRun run = project.assay(words);
    EXPECT_EQ(run.status, 2) << run;
    EXPECT_THAT(run.err, HasSubstr(cause));
  }
  EXPECT_THAT(project.assay({"coverage"}, {.env = {"ASSAY_GCOV=typo"}}).err,
              HasSubstr("ASSAY_GCOV is 'typo'"));
  EXPECT_THAT(project.build("assay-coverage", {.env = {"ASSAY_GCOV="}}).out,
              HasSubstr("% of lines"));
}

}  // namespace
}  // namespace assay::samples
