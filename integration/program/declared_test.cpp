// What CMake declares for integration tests: executables, tasks, data, program tests and
// transcripts, in a user's project.
#include <gmock/gmock.h>
#include <assay/test.hpp>

#include "assay/base/text.hpp"
#include "assay/system/files.hpp"
#include "assay/system/folder.hpp"
#include "sample_project.hpp"

namespace assay::samples {
namespace {

using detail::FailureKind;
using detail::Outcome;
using detail::Status;
using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;
using testing::Not;

SampleProject programs_sample() {
  return SampleProject::shared(files_in("integration/program/sample"));
}

TEST_EACH(Declared, EveryTestHasItsVerdictUnder, (bool ctest),
          std::vector{named("ctest", true), named("assay run", false)}) {
  SampleProject project = programs_sample();
  const ToolRun run = ctest ? project.ctest({"-j", "8"}) : project.assay({"run", "-j", "8"});
  EXPECT_NE(run.status, 0) << run;
  const ToolRun report = project.assay({"report", "--json"});
  const auto failure_of = [&](const std::string& name) {
    const Outcome outcome = report.test(name);
    EXPECT_EQ(outcome.status, Status::failed) << name;
    return outcome.failures.at(0);
  };

  subtest("programs, tasks and data", [&] {
    for (const char* name : {"Good.RunsEveryExecutableOfThePackage", "Good.RunsTasks",
                             "Good.HasItsOwnCopyOfTheData"}) {
      EXPECT_EQ(report.test(name).status, Status::passed) << run;
    }
    EXPECT_EQ(project.read("fixtures/deep/file.txt"), "original\n");
    EXPECT_FALSE(detail::os::exists(project.read("folder-used")));
    EXPECT_THAT(failure_of("Bad.NamesNoProgram").message,
                HasSubstr("knows bracket, greet, greet-team, greeter, latecomer, uname\n"));
  });

  subtest("a failed test shows what its programs printed", [&] {
    EXPECT_THAT(report.test("Bad.FailsAfterAProgram").notes, Contains(HasSubstr("hello, failure")));
    EXPECT_THAT(report.test("Bad.CrashesBesideAProgram").notes, Contains(HasSubstr("last words")));
    EXPECT_THAT(report.test("Bad.HangsInAProgram").notes, Contains(HasSubstr("stuck here")));
    EXPECT_THAT(report.test("Bad.HangsBesideAProgram").notes, Contains(HasSubstr("never read")));
    EXPECT_THAT(report.test("Good.RunsTasks").notes, testing::IsEmpty());
  });

  subtest("program tests", [&] {
    EXPECT_EQ(report.test("program_passes").status, Status::passed);
    EXPECT_EQ(report.test("program_has_data").status, Status::passed);
    EXPECT_THAT(failure_of("program_fails").message, HasSubstr("status 3"));
    EXPECT_THAT(report.test("program_fails").output, HasSubstr("it went wrong"));
    EXPECT_EQ(failure_of("program_crashes").kind, FailureKind::crash);
    EXPECT_EQ(failure_of("program_hangs").kind, FailureKind::timeout);
    EXPECT_THAT(failure_of("program_is_missing").message, HasSubstr("No such file or directory"));
  });

  subtest("transcripts", [&] {
    EXPECT_EQ(report.test("cli/passes.t").status, Status::passed) << run;
    EXPECT_EQ(report.test("cli/chosen.t").status, Status::passed) << run;
    EXPECT_TRUE(project.exists("stay/here.txt"));
    EXPECT_EQ(report.test("cli/skips.t").skip_reason, "not today");

    const detail::Failure difference = failure_of("cli/differs.t");
    EXPECT_EQ(difference.line, 5);
    EXPECT_THAT(difference.diff,
                AllOf(HasSubstr("-  goodbye, two\n+  hello, two\n"), Not(HasSubstr("hello, one"))));
    EXPECT_THAT(project.read("cli/differs.t"), HasSubstr("goodbye"));

    EXPECT_EQ(failure_of("cli/hangs.t").kind, FailureKind::timeout);
    EXPECT_THAT(report.test("cli/hangs.t").notes,
                Contains(AllOf(HasSubstr("hangs.t:2 "), HasSubstr("so far"))));
  });
}

TEST(Declared, TheBareBinaryRunsProgramsAndShowsTheirOutput) {
  SampleProject project = programs_sample();
  const ToolRun good = project.run("all_programs", {"--gtest_filter=Good.*"});
  EXPECT_EQ(good.status, 0) << good;
  const ToolRun bad = project.run("all_programs", {"--gtest_filter=Bad.FailsAfterAProgram"});
  EXPECT_NE(bad.status, 0);
  EXPECT_THAT(bad.text(), HasSubstr("hello, failure"));
}

TEST(Declared, ADebuggedTestHasItsOwnCopyOfTheData) {
  SampleProject project = programs_sample();
  const ToolRun run =
      project.assay({"run", "--debug", "Good.HasItsOwnCopyOfTheData"}, {.input = "run\nquit\n"});
  EXPECT_THAT(run.out, HasSubstr("[       OK ] Good.HasItsOwnCopyOfTheData")) << run;
  EXPECT_EQ(project.read("fixtures/deep/file.txt"), "original\n");
  EXPECT_FALSE(detail::os::exists(project.read("folder-used")));
}

TEST(Declared, AnUpdateRewritesATranscriptOnce) {
  SampleProject project = programs_sample();
  const std::string updated =
      detail::replace_all(project.read("cli/differs.t"), "goodbye", "hello") + "  [4]\n";
  project.assay({"update", "-R", "differs"}).checked();
  EXPECT_EQ(project.read("cli/differs.t"), updated);

  const auto stamp = detail::os::stamp_of(project.source("cli/differs.t"));
  project.assay({"update", "-R", "differs"}).checked();
  EXPECT_EQ(detail::os::stamp_of(project.source("cli/differs.t")), stamp);
  project.ctest({"-R", "differs"}).checked();
}

TEST(Declared, AProgramIsRebuiltBeforeItsTranscriptRuns) {
  SampleProject project = programs_sample();
  project.replace("greeter.cpp", "hello", "howdy");
  const ToolRun run = project.ctest({"-R", "chosen", "--output-on-failure"});
  EXPECT_NE(run.status, 0);
  EXPECT_THAT(run.text(), HasSubstr("howdy, world"));
}

TEST(Declared, OneSuiteBuildsItsOwnProgramsAndNoOtherTests) {
  SampleProject project(Files{{"CMakeLists.txt", R"cmake(
                                 add_executable(tool tool.cpp)
                                 assay_add_unit_tests(broken SOURCES broken.cpp)
                                 assay_add_integration_tests(cli TRANSCRIPTS a.t)
                               )cmake"},
                              {"tool.cpp", "int main() {}"},
                              {"broken.cpp", "#error unrelated"},
                              {"a.t", "  $ tool\n"}});
  project.assay({"run", "--suite", "cli"}).checked();

  project.write("CMakeLists.txt", project.read("CMakeLists.txt") +
                                      "add_executable(other tool.cpp)\n"
                                      "assay_add_program_test(added COMMAND other)\n");
  project.assay({"run", "--suite", "added"}).checked();
  EXPECT_THAT(project.assay({"run", "--suite", "absent"}).err, HasSubstr("no tests are declared"));
}

TEST(Declared, AProfileOutlivesTheWorkingFolder) {
  SampleProject project(Files{{"CMakeLists.txt", R"cmake(
    assay_add_program_test(a COMMAND sh -c "echo a > $LLVM_PROFILE_FILE; echo a > default.profraw"
                           DATA given.profraw)
    assay_add_program_test(b COMMAND sh -c "mkdir deep; echo b > deep/default.profraw"))cmake"},
                              {"given.profraw", ""}});
  project.assay({"run", "-R", "a"}, {.env = {"LLVM_PROFILE_FILE=x-%p.raw"}}).checked();
  project.ctest({"-R", "b"}).checked();
  EXPECT_EQ(detail::os::read_file(project.binary("default.profraw")), "b\n");
  EXPECT_THAT(detail::os::list_folder(project.binary()),
              AllOf(Contains("x-%p.raw"), Contains(testing::StartsWith("default-")),
                    Not(Contains("given.profraw"))));
}

struct Mistake {
  std::string declaration;
  std::string named_cause;
};

TEST_EACH(Declared, AMistakeStopsTheConfigure, (const Mistake& mistake),
          std::vector{
              named("task named as an executable",
                    Mistake{"assay_add_task(clash COMMAND true)\nadd_executable(clash main.cpp)\n"
                            "assay_add_integration_tests(t SOURCES main.cpp)",
                            "clash"}),
              named("data with a working directory",
                    Mistake{"assay_add_integration_tests(t SOURCES main.cpp DATA main.cpp "
                            "WORKING_DIRECTORY .)",
                            "WORKING_DIRECTORY"}),
              named("unknown executable",
                    Mistake{"assay_add_integration_tests(t SOURCES main.cpp EXECUTABLES absent)",
                            "absent"})}) {
  SampleProject project(
      Files{{"CMakeLists.txt", mistake.declaration}, {"main.cpp", "int main() {}"}});
  const ToolRun configure = project.configure();
  EXPECT_NE(configure.status, 0);
  EXPECT_THAT(configure.err, HasSubstr(mistake.named_cause));
}

TEST(Declared, AUnitOrPropertyTargetCannotStartPrograms) {
  SampleProject project(Files{{"CMakeLists.txt",
                               "assay_add_unit_tests(unit SOURCES test.cpp)\n"
                               "assay_add_property_tests(property SOURCES test.cpp)\n"},
                              {"test.cpp", "#include <assay/integration.hpp>\n"}});
  for (const char* target : {"unit", "property"}) {
    const ToolRun build = project.build(target);
    EXPECT_NE(build.status, 0);
    EXPECT_THAT(build.text(),
                AllOf(HasSubstr("ScriptedProcess"), HasSubstr("assay_add_integration_tests")));
  }
}

}  // namespace
}  // namespace assay::samples
