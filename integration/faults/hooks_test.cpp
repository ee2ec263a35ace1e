// The hooks in a user's build: only where they are asked for, and in programs with no GoogleTest.
#include <gmock/gmock.h>

#include <assay/trial/context.hpp>

#include "sample_project.hpp"
#include "toolchain.hpp"

namespace {

using assay::samples::run_tool;
using assay::samples::SampleProject;
using assay::samples::ToolRun;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class FaultHooks : public testing::Test {
 protected:
  ToolRun take_notes(const std::string& program, const std::string& configuration) {
    project.write("configuration", configuration);
    project.write("notes.txt", "");
    return project.run(program, {project.source("notes.txt"), project.source("configuration")},
                       {.env = {"ASAN_OPTIONS=log_path=stderr"}, .input = "one\ntwo\n"});
  }

  std::string symbols_of(const std::string& program) const {
    return run_tool({"nm", "--defined-only", "--demangle", project.executable(program)})
        .checked()
        .out;
  }

  SampleProject project =
      SampleProject::shared(assay::samples::files_in("integration/faults/sample"));
};

TEST_F(FaultHooks, AProgramArmsABudgetFromItsConfigurationAndRefusesCleanly) {
  const ToolRun full_disk = take_notes("notes_hooked", "fail-files-after 2");
  EXPECT_EQ(full_disk.status, 0) << full_disk;
  EXPECT_EQ(full_disk.text(), "stored\nrefused: cannot write\n");
  EXPECT_EQ(project.read("notes.txt"), "one\n");

  const ToolRun no_memory = take_notes("notes_hooked", "fail-allocations-after 1");
  EXPECT_THAT(no_memory.text(), AllOf(HasSubstr("refused: "), Not(HasSubstr("stored"))));
  EXPECT_EQ(project.read("notes.txt"), "");

  EXPECT_EQ(take_notes("notes_hooked", "").text(), "stored\nstored\n");
}

TEST_F(FaultHooks, WorkBesideAddressSanitizerWhichStillFindsErrors) {
  EXPECT_EQ(take_notes("notes_sanitized", "fail-files-after 2").text(),
            "stored\nrefused: cannot write\n");
  EXPECT_EQ(take_notes("notes_sanitized", "fail-allocations-after 1").text(),
            take_notes("notes_hooked", "fail-allocations-after 1").text());
  EXPECT_THAT(take_notes("notes_sanitized", "overrun 1").err, HasSubstr("heap-buffer-overflow"));
  EXPECT_THAT(take_notes("notes_sanitized", "mismatch 0").err, HasSubstr("(operator new vs free)"));
  EXPECT_THAT(take_notes("notes_sanitized", "mismatch 1").err,
              HasSubstr("(operator new [] vs operator delete)"));
}

TEST_F(FaultHooks, LeaveAProgramItsOwnNewAndCountWhatThatTakesFromMalloc) {
  EXPECT_EQ(project.run("own_new").text(), "3 made\n3 faults\nfiles: Success\n");

  const ToolRun arena = project.run("own_new", {"arena"});
  EXPECT_EQ(arena.out, "3 made\n0 faults\nfiles: Success\n");
  EXPECT_THAT(arena.err, HasSubstr("has an operator new that does not call malloc"));
}

TEST_F(FaultHooks, UnderADebuggerASweepRunsInTheDebuggedProcess) {
  const ToolRun run =
      run_tool({"gdb", "-nx", "--batch", "-ex", "catch fork", "-ex", "break break_here", "-ex",
                "ignore 2 100", "-ex", "run", "-ex", "info breakpoints", "--args",
                project.executable("hooked_tests"), "--assay_test=Debugged.Sweeps"},
               {.env = {"ASAN_OPTIONS=detect_leaks=0"}});
  // Once under the budget 0, and twice under each of 1 and 2. As often for the lone faults.
  EXPECT_THAT(run.out, AllOf(HasSubstr("[       OK ] Debugged.Sweeps"),
                             HasSubstr("exited normally"), HasSubstr("already hit 10 times")))
      << run;
}

TEST_F(FaultHooks, ASweepLosesNoFailedCheckInAStrippedExecutable) {
  const std::string stripped = assay::temp_dir() / "stripped";
  run_tool({"strip", "-o", stripped, project.executable("hooked_tests")}).checked();
  const ToolRun run = run_tool({stripped, "--gtest_filter=Inside.*"});
  EXPECT_THAT(run.out, AllOf(HasSubstr("failed at budget 0: the action failed after malloc"),
                             HasSubstr("Which is: false"),
                             HasSubstr("[  FAILED  ] Inside.AFailedCheckIsFound"),
                             HasSubstr("[       OK ] Inside.ACheckThatHoldsPasses")));
}

TEST_F(FaultHooks, ASweepThatFailsNoCallSaysSo) {
  const auto says_so = ContainsRegex("hooked_test.cpp:[0-9]+: sweep_allocations found no call");
  EXPECT_THAT(project.assay({"run", "-R", "Idle"}).checked().out, says_so);
  EXPECT_THAT(project.ctest({"-V", "-R", "Idle"}).checked().out, says_so);
  EXPECT_THAT(project.run("hooked_tests", {"--gtest_filter=Idle.*"}).checked().out, says_so);
}

TEST_F(FaultHooks, OtherExecutablesHaveNoInterposingCode) {
  const auto has_hooks = testing::AnyOf(ContainsRegex(" T (malloc|open|write|fsync)\n"),
                                        HasSubstr("assay::detail::hooks"));
  EXPECT_THAT(symbols_of("notes_hooked"), AllOf(has_hooks, Not(HasSubstr("testing::"))));
  EXPECT_THAT(symbols_of("notes"), AllOf(Not(has_hooks), Not(HasSubstr("assay"))));
  EXPECT_THAT(symbols_of("unhooked"), AllOf(Not(has_hooks), Not(HasSubstr("testing::"))));
  EXPECT_THAT(symbols_of("plain_tests"), Not(has_hooks));
}

TEST_F(FaultHooks, WithoutThemAProgramGetsAnErrorAndAdvice) {
  const ToolRun run = project.run("unhooked");
  EXPECT_EQ(run.status, 0) << run;
  EXPECT_THAT(run.out, HasSubstr("returned: fault injection is unavailable"));
  EXPECT_THAT(run.text(), HasSubstr("assay_enable_fault_hooks"));
}

TEST_F(FaultHooks, WithoutThemATestFailsAtEachCall) {
  const ToolRun run = project.assay({"run", "--json"});
  const auto failures = run.test("NoHooks.EachFunctionFailsTheTest").failures;
  ASSERT_EQ(failures.size(), 8U) << run;
  int line = 8;
  for (const assay::detail::Failure& failure : failures) {
    EXPECT_THAT(failure.message, AllOf(HasSubstr("unavailable"), HasSubstr("Add FAULT_HOOKS")));
    EXPECT_EQ(failure.line, line++);
  }
  EXPECT_EQ(run.test("NoHooks.AskingFailsNothing").status, assay::detail::Status::passed);
  EXPECT_EQ(run.test("Http.IsATargetOfThePackage").status, assay::detail::Status::passed);
}

TEST_F(FaultHooks, ACheckThatFailsUnderABudgetFailsItsTestWithAnExplanation) {
  const ToolRun run = project.assay({"run", "--json", "-R", "FailsACheck"});
  const assay::detail::Outcome armed = run.test("Armed.FailsACheck");
  EXPECT_EQ(armed.status, assay::detail::Status::failed);
  EXPECT_THAT(armed.notes, testing::ElementsAre(HasSubstr("hooked_test.cpp:4 was still armed")));
  EXPECT_THAT(run.test("Restored.FailsACheck").notes, testing::IsEmpty());
}

TEST_F(FaultHooks, ABudgetEndsWithItsTestInTheBareBinary) {
  const ToolRun run = project.run("hooked_tests", {"--gtest_filter=Forgotten.*"});
  EXPECT_EQ(run.status, 0) << run;
  EXPECT_THAT(run.out, HasSubstr("[  PASSED  ] 2 tests."));
}

TEST_F(FaultHooks, AFakeThatIsJudgedAtExitFailsTheBareBinary) {
  const ToolRun run = project.run("plain_tests", {"--gtest_filter=Outliving.*"});
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.out, HasSubstr("has an unused reply"));
  project.run("plain_tests", {"--gtest_filter=*AskingFailsNothing"}).checked();
}

TEST(FaultHooksFunction, FromSourcesOnlyWhatIsAskedForIsCompiled) {
  const assay::samples::Toolchain& tools = assay::samples::toolchain();
  if (tools.generator != "Ninja") GTEST_SKIP() << "it reads Ninja's dry run";
  const std::string head =
      "cmake_minimum_required(VERSION 3.22)\nproject(Guest CXX)\n"
      "add_subdirectory([[" +
      tools.checkout + "]] assay)\n";
  SampleProject project({{"CMakeLists.txt", head + "assay_add_unit_tests(tests SOURCES test.cpp)"},
                         {"test.cpp", ""}});
  const auto planned = [&] {
    project.configure().checked();
    return run_tool({tools.cmake, "--build", project.binary(), "--", "-n"}).checked().out;
  };
  EXPECT_THAT(planned(), AllOf(HasSubstr("assay_fakes"), Not(HasSubstr("assay_http")),
                               Not(HasSubstr("assay_fault_hooks"))));
  project.replace("CMakeLists.txt", "test.cpp", "test.cpp LIBRARIES Assay::http FAULT_HOOKS");
  EXPECT_THAT(planned(), AllOf(HasSubstr("assay_http"), HasSubstr("assay_fault_hooks")));
}

TEST(FaultHooksFunction, WithoutSupervisionLeavesAnOrdinaryProgram) {
  SampleProject project({{"CMakeLists.txt",
                          "add_executable(program main.cpp)\n"
                          "assay_enable_fault_hooks(program)\n"},
                         {"main.cpp", "#ifndef ASSAY_FAULT_HOOKS\nint main() {}\n#endif\n"}},
                        {"-DASSAY_SUPERVISE=OFF"});
  EXPECT_THAT(project.configure().out, HasSubstr("\"program\" gets no fault hooks"));
  EXPECT_EQ(project.run("program").status, 0);
}

TEST(FaultHooksFunction, RefusesAStaticLinkWhereverTheFlagComesFrom) {
  SampleProject project({{"CMakeLists.txt", R"(
foreach(name IN ITEMS by_option by_library dynamic)
  add_executable(${name} main.cpp)
  assay_enable_fault_hooks(${name})
endforeach()
target_link_options(by_option PRIVATE -static)
add_library(settings INTERFACE)
target_link_libraries(settings INTERFACE -static-pie)
target_link_libraries(by_library PRIVATE settings)
add_subdirectory(below))"},
                         {"below/CMakeLists.txt", R"(
string(APPEND CMAKE_EXE_LINKER_FLAGS " -static")
add_executable(by_variable ../main.cpp)
assay_enable_fault_hooks(by_variable))"},
                         {"main.cpp", ""}});
  const ToolRun run = project.configure();
  EXPECT_NE(run.status, 0);
  EXPECT_THAT(run.err, AllOf(HasSubstr("\"by_option\" is linked with -static, but fault hooks"),
                             HasSubstr("\"by_library\" is linked with -static-pie"),
                             HasSubstr("\"by_variable\" is linked with -static"),
                             Not(HasSubstr("\"dynamic\""))));
}

TEST(FaultHooksFunction, RefusesWhatIsNoExecutable) {
  SampleProject project(assay::samples::Files{{"CMakeLists.txt",
                                               "add_library(part INTERFACE)\n"
                                               "assay_enable_fault_hooks(part)\n"}});
  EXPECT_THAT(project.configure().err, HasSubstr("\"part\" is not an executable"));
  project.replace("CMakeLists.txt", "hooks(part)", "hooks(missing)");
  EXPECT_THAT(project.configure().err, HasSubstr("there is no target \"missing\""));
}

}  // namespace
