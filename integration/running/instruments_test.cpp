// Other tools on a test executable: sanitizers, coverage, debuggers, IDE adapters and dashboards.
#include "assay/system/files.hpp"
#include "callers.hpp"

namespace assay::samples {
namespace {

namespace os = detail::os;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

TEST_CALLERS(Sanitizers, FailJustTheTestThatTheyReport) {
  SampleProject project = listed_sample("integration/running/instrumented");
  const ToolRun report =
      run_with(caller, project, "Memory", {.env = {"ASAN_OPTIONS=detect_leaks=1"}}).report;
  EXPECT_EQ(report.test("Memory.IsUsedWell").status, Status::passed);
  for (const auto& [name, said] : {std::pair{"Memory.Leaks", "40 byte(s) leaked"},
                                   {"Memory.IsOverrun", "heap-buffer-overflow"},
                                   {"Memory.HoldsAnOverflow", "signed integer overflow"}}) {
    EXPECT_EQ(report.test(name).status, Status::failed) << name;
    EXPECT_THAT(report.test(name).output, testing::HasSubstr(said));
  }
}

TEST_CALLERS(Coverage, CountsEachTestOnce) {
  if (toolchain().compiler.find("clang") != std::string::npos) {
    GTEST_SKIP() << "gcov reads only GCC's files";
  }
  SampleProject project = listed_sample("integration/running/instrumented");
  const std::string object = os::read_file(project.binary("object"));
  os::remove_file(object.substr(0, object.rfind('.')) + ".gcda");
  run_with(caller, project, "Covers");
  const std::string& compiler = toolchain().compiler;
  const std::string gcov = compiler.find("g++") != std::string::npos
                               ? detail::replace_all(compiler, "g++", "gcov")
                               : "gcov";
  const ToolRun counts = run_tool({gcov, "--stdout", object});
  EXPECT_THAT(counts.out, testing::ContainsRegex(" 3: +3:  return sum")) << counts;
}

TEST(BareBinary, IsAnOrdinaryGoogleTestOne) {
  SampleProject project = endings_sample();
  const ToolRun run =
      project.run("endings", {"--gtest_filter=Bare.*:Ends.Skips:Seeded.*", "--gtest_print_time=0"});
  EXPECT_EQ(run.status, 1);
  for (const char* line : {"[ RUN      ] Bare.UsesAssay\n", "[       OK ] Bare.UsesAssay\n",
                           "[  SKIPPED ] Ends.Skips\n", "[  FAILED  ] Seeded.Fails\n"}) {
    EXPECT_THAT(run.out, HasSubstr(line));
  }
  EXPECT_EQ(printed(run.out, "package"), project.source());
  EXPECT_FALSE(os::exists(printed(run.out, "temp_dir")));

  EXPECT_THAT(project.run("endings", {"--help"}).out,
              HasSubstr("This program contains tests written using Google Test"));
  const ToolRun listing = project.run(
      "endings", {"--gtest_list_tests", "--gtest_output=xml:" + project.source("list.xml")});
  EXPECT_THAT(listing.out, HasSubstr("Sees.\n  First\n  Second\n"));
  EXPECT_THAT(project.read("list.xml"), HasSubstr("<testcase name=\"First\" file="));
}

TEST(BareBinary, LetsASubtestOrATrialCloseAPipe) {
  SampleProject project = endings_sample();
  const ToolRun run = project.run("endings", {"--gtest_filter=ClosesAPipe.*"});
  EXPECT_EQ(run.status, 0) << run;
  EXPECT_THAT(run.out, HasSubstr("[  PASSED  ] 2 tests"));
}

TEST(Debugger, StopsInTheTestWithNoForkAndNoLimit) {
  SampleProject project = endings_sample();
  const ToolRun run =
      run_tool({"gdb", "-nx", "--batch", "-ex", "catch fork", "-ex", "break break_here", "-ex",
                "run", "-ex", "continue", "--args", project.executable("endings"),
                "--assay_test=Debugged.OutlastsItsLimit"},
               {.env = {"ASAN_OPTIONS=detect_leaks=0"}});
  EXPECT_THAT(run.out, HasSubstr("Breakpoint 2, break_here")) << run;
  EXPECT_THAT(run.out, HasSubstr("[       OK ] Debugged.OutlastsItsLimit"));
  EXPECT_THAT(run.out, HasSubstr("exited normally"));
}

TEST(Debugger, IsOpenedByAssayRun) {
  SampleProject project = endings_sample();
  const ToolRun run =
      project.assay({"run", "--debug", "Ends.Crashes"}, {.input = "run\nkill\nquit\n"});
  EXPECT_THAT(run.out, HasSubstr("Program received signal SIGSEGV")) << run;
  EXPECT_THAT(run.out, HasSubstr("write_through"));
  EXPECT_THAT(folders_left(), IsEmpty());

  const ToolRun unknown = project.assay({"run", "--debug", "No.Such"});
  EXPECT_EQ(unknown.status, 2);
  EXPECT_THAT(unknown.err, StartsWith("assay: there is no test named 'No.Such'"));
}

TEST(Debugger, RunsOneRowAndStopsAtItsFailedCheck) {
  SampleProject project = SampleProject::shared(files_in("integration/snapshot/sample"));
  const ToolRun run = project.assay({"run", "--debug", "Page.Rows[1]/twice"},
                                    {.input = "run\ncontinue\ncontinue\ncontinue\nquit\n"});
  EXPECT_THAT(run.out, HasSubstr("SIGTRAP")) << run;
  EXPECT_THAT(run.out, HasSubstr("page-rows.1-twice"));
  EXPECT_THAT(run.out, testing::Not(HasSubstr("page-rows.0")));
}

TEST(Dashboard, GetsMeasurementsLabelsAndSkips) {
  SampleProject project = endings_sample();
  project.ctest({"-T", "test", "--no-compress-output", "-R", "Dashboard|Ends.Skips$"}).checked();
  const std::string tag(detail::lines(os::read_file(project.binary("Testing/TAG"))).at(0));
  const std::string xml = os::read_file(project.binary("Testing/" + tag + "/Test.xml"));
  for (const char* part : {"name=\"speed\"", "<Label>measured</Label>", "<Test Status=\"notrun\">",
                           "SKIP_REGULAR_EXPRESSION_MATCHED", "no printer"}) {
    EXPECT_THAT(xml, HasSubstr(part));
  }
}

}  // namespace
}  // namespace assay::samples
