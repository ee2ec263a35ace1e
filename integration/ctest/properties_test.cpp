// CTest's test properties and settings mean the same under `assay run` as under ctest.
#include <assay/test.hpp>

#include "sample.hpp"

namespace assay::samples {
namespace {

constexpr Status passed = Status::passed;
constexpr Status failed = Status::failed;

/// `script` is read by CTest in the last folder, under the name that gtest_discover_tests would
/// give.
SampleProject sample_with_script(const std::string& more, const std::string& script) {
  SampleProject project = answer_sample(more + R"(
    set_property(DIRECTORY deep/second APPEND PROPERTY TEST_INCLUDE_FILES
                 ${CMAKE_SOURCE_DIR}/own_include.cmake))");
  project.write("own_include.cmake", script);
  return project;
}

/// A file of the shared sample's build folder, for as long as this lives.
class BuildFile {
 public:
  BuildFile(const SampleProject& project, const std::string& name, const std::string& text)
      : path_(project.binary(name)) {
    os::publish_file(path_, text);
  }
  ~BuildFile() { std::remove(path_.c_str()); }
  BuildFile(const BuildFile&) = delete;
  BuildFile& operator=(const BuildFile&) = delete;

 private:
  std::string path_;
};

TEST_CALLERS(Properties, SkipNoTestThatCrashedHungOrExitedOtherwise) {
  SampleProject project = answer_sample(R"cmake(
    set(skips PROPERTIES SKIP_REGULAR_EXPRESSION SKIP)
    assay_add_program_test(s.skips COMMAND sh -c "echo SKIP; false" ${skips})
    assay_add_program_test(s.crashes COMMAND sh -c "echo SKIP; kill -SEGV $$" ${skips})
    assay_add_program_test(s.hangs COMMAND sh -c "echo SKIP; sleep 600" TIMEOUT 0.2 ${skips})
    assay_add_program_test(s.one COMMAND sh -c "exit 1" PROPERTIES SKIP_RETURN_CODE 1)
    assay_add_program_test(s.two COMMAND sh -c "exit 2" PROPERTIES SKIP_RETURN_CODE 1)
    assay_discover_tests(plain TEST_PREFIX s. TEST_FILTER Acts.0 ${skips}
                         ENVIRONMENT START=acts "ACT=echo SKIP && kill -SEGV $$"))cmake");
  EXPECT_EQ(verdicts_of(run_with(caller, project, "^s\\.").report),
            (Verdicts{{"s.skips", Status::skipped},
                      {"s.crashes", failed},
                      {"s.hangs", failed},
                      {"s.one", Status::skipped},
                      {"s.two", failed},
                      {"s.Acts.0", failed}}));
}

TEST_CALLERS(Properties, OfAScriptHoldWhereverItIs) {
  SampleProject project = sample_with_script(R"cmake(
    assay_add_program_test(s.says COMMAND sh -c "seq 60000; echo BAD; seq 60000")
    assay_add_program_test(s.placed COMMAND test -f own_include.cmake)
    assay_add_program_test(s.skips COMMAND sh -c "exit 7")
    assay_add_program_test(s.slow COMMAND sleep 0.4 TIMEOUT 0.1)
    assay_add_program_test(s.told COMMAND sh -c "test $A$B = scriptset" ENVIRONMENT A=declared)
    assay_add_program_test(s.enabled COMMAND false PROPERTIES DISABLED TRUE))cmake",
                                             R"cmake(
    set(ENV{B} set)
    set_tests_properties(s.says Other.ShowsItsSurroundings PROPERTIES FAIL_REGULAR_EXPRESSION "BAD;folder=")
    set_tests_properties(s.placed PROPERTIES WORKING_DIRECTORY ${CMAKE_CURRENT_LIST_DIR})
    set_tests_properties(s.skips PROPERTIES SKIP_RETURN_CODE 7)
    set_tests_properties(s.slow PROPERTIES TIMEOUT 600)
    set_tests_properties(s.told PROPERTIES ENVIRONMENT A=script)
    set_tests_properties(s.enabled PROPERTIES DISABLED OFF))cmake");
  EXPECT_EQ(verdicts_of(run_with(caller, project, "^s\\.|Surr").report),
            (Verdicts{{"s.says", failed},
                      {"Other.ShowsItsSurroundings", failed},
                      {"s.placed", passed},
                      {"s.skips", Status::skipped},
                      {"s.slow", passed},
                      {"s.told", passed},
                      {"s.enabled", failed}}));
}

TEST(Properties, OfAScriptAreAskedForAgainOnlyWhenWhatItReadHasChanged) {
  SampleProject project = sample_with_script("", R"cmake(
    execute_process(COMMAND sh -c "echo read >> $READINGS")
    file(READ ${CMAKE_CURRENT_LIST_DIR}/inverted inverted)
    set_tests_properties(Tool.Runs PROPERTIES WILL_FAIL "${inverted}$ENV{INVERTED}"))cmake");
  const std::string log = assay::temp_dir() / "readings";
  const auto status_with = [&](const std::string& variable) {
    return project.assay({"run", "--suite", "Tool.Runs"}, {.env = {"READINGS=" + log, variable}})
        .status;
  };
  project.write("inverted", "");
  EXPECT_EQ(status_with("SHLVL=1"), 0);
  const std::string readings = os::read_file(log);
  EXPECT_EQ(status_with("SHLVL=2"), 0);
  EXPECT_EQ(os::read_file(log), readings);
  EXPECT_EQ(status_with("INVERTED=ON"), 1);
  EXPECT_EQ(status_with("SHLVL=1"), 0);
  project.write("inverted", "ON");
  EXPECT_EQ(status_with("SHLVL=1"), 1);
}

TEST(Properties, LeaveATestItsWarmStart) {
  if (!os::can_fork()) GTEST_SKIP() << "a portable build has no warm start";
  SampleProject project = sample_with_script(R"cmake(
    add_test(NAME set_up COMMAND true)
    set_tests_properties(set_up PROPERTIES FIXTURES_SETUP ready)
    assay_discover_tests(plain TEST_FILTER Acts.* TEST_LIST acts ENVIRONMENT START=acts
                         "ACT=echo parent=$(cut -d' ' -f4 /proc/$PPID/stat) && cat /proc/$(cut -d' ' -f4 /proc/$PPID/stat)/comm && false"
                         PROPERTIES WILL_FAIL TRUE FIXTURES_REQUIRED ready))cmake",
                                             R"cmake(
    set_tests_properties(${acts} PROPERTIES ENVIRONMENT A=1)
    set_tests_properties(Acts.1 PROPERTIES FAIL_REGULAR_EXPRESSION never))cmake");
  const ToolRun run = project.assay({"run", "--json", "-j1", "-R", "^Acts"}).checked();
  EXPECT_THAT(run.test("Acts.0").output, HasSubstr("\nplain\n"));
  for (const char* name : {"Acts.1", "Acts.2"})
    EXPECT_EQ(run.test(name).output, run.test("Acts.0").output);
}

TEST_CALLERS(Properties, ChangeTheEnvironmentOnce) {
  SampleProject project = answer_sample(R"cmake(
    assay_discover_tests(plain TEST_PREFIX e.modified/ TEST_FILTER *Shows* ENVIRONMENT A=a B=b
      PROPERTIES ENVIRONMENT_MODIFICATION A=path_list_append:b B=set:c B=reset: B=string_prepend:a)
    assay_discover_tests(plain TEST_PREFIX e.escaped/ TEST_FILTER *Shows*
                         PROPERTIES ENVIRONMENT "A=one\;two\;B=three")
    assay_discover_tests(plain TEST_PREFIX e.quoted/ TEST_FILTER *Shows*
                         PROPERTIES "LABELS;fast;LABELS;gpu" "ENVIRONMENT;A=on" LABELS x "ENVIRONMENT;B=too")
    assay_add_program_test(e.unknown COMMAND true PROPERTIES ENVIRONMENT_MODIFICATION A=grow:x))cmake");
  const ToolRun report = run_with(caller, project, "^e\\.").report;
  const auto variables = [&](const std::string& prefix) {
    const std::string output = report.test(prefix + "/Other.ShowsItsSurroundings").output;
    return printed(output, "A") + " " + printed(output, "B");
  };
  EXPECT_EQ(variables("e.modified"), "a:b ab");
  EXPECT_EQ(variables("e.escaped"), "one;two three");
  EXPECT_EQ(variables("e.quoted"), "on too");
  EXPECT_EQ(report.test("e.unknown").status, failed);
  EXPECT_EQ(project.assay({"list", "-L", "^fast$", "-L", "^gpu$"}).out,
            "e.quoted/Other.ShowsItsSurroundings\n");
}

TEST_CALLERS(Properties, GiveAListingItsLibraryPath) {
  SampleProject project = answer_sample(R"cmake(
    add_library(reader SHARED reader.cpp)
    add_executable(unaided $<TARGET_OBJECTS:cases>)
    target_link_libraries(unaided reader GTest::gtest_main)
    set_target_properties(unaided PROPERTIES SKIP_BUILD_RPATH ON)
    assay_discover_tests(unaided TEST_PREFIX u. TEST_FILTER Answer.* PROPERTIES ENVIRONMENT_MODIFICATION
      LD_LIBRARY_PATH=path_list_prepend:$<TARGET_FILE_DIR:reader>
      LD_LIBRARY_PATH=path_list_append:$<TARGET_FILE_DIR:GTest::gtest>))cmake");
  EXPECT_EQ(verdicts_of(run_with(caller, project, "^u\\.").report),
            (Verdicts{{"u.Answer.IsRight", passed}}));
}

TEST_CALLERS(Properties, ChangeTheLimitAfterAMatch) {
  SampleProject project = answer_sample(R"cmake(
    assay_add_program_test(t.longer COMMAND sh -c "echo ready; sleep 1.2" TIMEOUT 1
                           PROPERTIES TIMEOUT_AFTER_MATCH "600;ready")
    assay_add_program_test(t.shorter COMMAND sh -c "echo ready; sleep 600" PROPERTIES TIMEOUT_AFTER_MATCH 0.1 ready)
    assay_add_program_test(t.signalled COMMAND sh -c "trap 'echo caught; exit 0' USR1; echo ready; sleep 600 & wait"
                           PROPERTIES TIMEOUT_AFTER_MATCH 0.1 ready TIMEOUT_SIGNAL_NAME SIGUSR1 TIMEOUT_SIGNAL_GRACE_PERIOD 60)
    add_test(NAME t.plain COMMAND sh -c "echo ready; sleep 1.2")
    set_tests_properties(t.plain PROPERTIES TIMEOUT 1 TIMEOUT_AFTER_MATCH "600;ready"))cmake");
  const ToolRun report = run_with(caller, project, "^t\\.").report;
  EXPECT_EQ(verdicts_of(report), (Verdicts{{"t.longer", passed},
                                           {"t.shorter", failed},
                                           {"t.signalled", failed},
                                           {"t.plain", passed}}));
  EXPECT_THAT(report.test("t.signalled").output, HasSubstr("caught"));
}

TEST(Properties, TakeTheLastOfTwoValues) {
  SampleProject project = answer_sample(R"cmake(
    foreach(name IN ITEMS a b)
      assay_add_program_test(alone.${name} COMMAND sh -c "mkdir ../source/busy && sleep 0.2 && rmdir ../source/busy"
                             WORKING_DIRECTORY . PROPERTIES RUN_SERIAL TRUE RUN_SERIAL TRUE)
    endforeach())cmake");
  EXPECT_EQ(project.assay({"run", "-j2", "-R", "^alone"}).status, 0);
}

TEST(Properties, ThatAssayDoesNotKnowAreNamed) {
  SampleProject project = answer_sample(R"cmake(
    assay_add_program_test(n.own COMMAND true PROPERTIES OF_TOMORROW 1 FAIL_REGULAR_EXPRESSION "(")
    add_test(NAME n.plain COMMAND true)
    set_tests_properties(n.plain PROPERTIES OF_NEXT_YEAR 1))cmake");
  const std::string said = project.assay({"run", "-R", "^n\\."}).checked().text();
  EXPECT_THAT(said, HasSubstr("does not know the property OF_TOMORROW of n.own"));
  EXPECT_THAT(said, HasSubstr("does not know the property OF_NEXT_YEAR of n.plain"));
  EXPECT_THAT(said, HasSubstr("'(' of n.own is malformed"));
}

TEST(Settings, HaveTheirStepsRunAroundTheTests) {
  SampleProject project =
      answer_sample("add_test(NAME prepared COMMAND test -f \"../source/by step\")");
  const auto run_with_steps = [&](const std::string& before, const std::string& after) {
    const BuildFile custom(project, "CTestCustom.cmake",
                           "set(CTEST_CUSTOM_PRE_TEST [[" + before +
                               "]])\nset(CTEST_CUSTOM_POST_TEST [[" + after + "]])");
    return project.assay({"run", "--json", "-R", "prepared"});
  };
  EXPECT_EQ(run_with_steps("touch \"../source/by step\"", "rm '../source/by step'").status, 0);
  EXPECT_FALSE(project.exists("by step"));
  const ToolRun after = run_with_steps("touch \"../source/by step\"", "false");
  EXPECT_EQ(after.status, 1);
  EXPECT_EQ(verdicts_of(after),
            (Verdicts{{"prepared", passed}, {"CTEST_CUSTOM_POST_TEST", failed}}));
  const ToolRun before = run_with_steps("false", "true");
  EXPECT_EQ(before.status, 1);
  EXPECT_THAT(before.err, HasSubstr("CTEST_CUSTOM_PRE_TEST command `false` failed"));
}

TEST_CALLERS(Settings, LimitTestsThatHaveNoTimeout) {
  SampleProject project = answer_sample(R"cmake(
    add_test(NAME d.plain COMMAND sleep 600)
    assay_add_program_test(d.own COMMAND sleep 30)
    assay_add_program_test(d.limited COMMAND sleep 1.2 TIMEOUT 600))cmake");
  const BuildFile settings(project, "DartConfiguration.tcl", "TimeOut: 1\n");
  EXPECT_EQ(verdicts_of(run_with(caller, project, "^d\\.").report),
            (Verdicts{{"d.plain", failed}, {"d.own", failed}, {"d.limited", passed}}));
}

TEST(NewCMake, ATestOfDiscoverTestsIsRunByCheck) {
  if (!has_cmake("4.4")) GTEST_SKIP() << "it needs CMake 4.4";
  SampleProject project = answer_sample(R"cmake(
    add_executable(driver driver.cpp)
    discover_tests(COMMAND driver DISCOVERY_ARGS --list DISCOVERY_MATCH "^(.+)$" TEST_NAME "\\1" TEST_ARGS "\\1"))cmake");
  project.write(
      "driver.cpp",
      "#include <cstdio>\nint main(int, char** v) { std::puts(\"found\"); return *v[1] != '-'; }");
  project.configure().checked();
  const ToolRun run = project.build("check");
  EXPECT_NE(run.status, 0);
  EXPECT_THAT(run.out, HasSubstr("5 passed, 1 failed")) << run;
}

TEST(NewCMake, WordsForTheTestsDoNotStopTheBuild) {
  if (!has_cmake("4.4")) GTEST_SKIP() << "it needs CMake 4.4";
  SampleProject project = answer_sample();
  project.write("tool.cpp", "int main() { return 1; }");
  EXPECT_NE(project.ctest({"-R", "Tool", "--", "-N"}).status, 0);
}

TEST(NewCMake, TheEmulatorGoesByThePolicy) {
  if (!has_cmake("3.29")) GTEST_SKIP() << "it needs CMake 3.29";
  SampleProject project = answer_sample(R"cmake(
    set_property(TARGET plain PROPERTY CROSSCOMPILING_EMULATOR env A=emulated)
    assay_discover_tests(plain TEST_PREFIX m.old/ TEST_FILTER *Shows*)
    cmake_policy(SET CMP0158 NEW)
    assay_discover_tests(plain TEST_PREFIX m.new/ TEST_FILTER *Shows*))cmake");
  const ToolRun run = project.assay({"run", "--json", "-R", "^m\\."});
  EXPECT_EQ(printed(run.test("m.old/Other.ShowsItsSurroundings").output, "A"), "emulated");
  EXPECT_EQ(printed(run.test("m.new/Other.ShowsItsSurroundings").output, "A"), "");
}

TEST(NewCMake, AnExecutableOfGtestDiscoverTestsIsNoProgram) {
  SampleProject project = answer_sample(R"cmake(
    include(GoogleTest)
    add_executable(old_tests EXCLUDE_FROM_ALL tool.cpp)
    gtest_discover_tests(old_tests)
    assay_add_integration_tests(shell TRANSCRIPTS empty.t))cmake");
  project.write("empty.t", "");
  project.configure().checked();
  EXPECT_THAT(os::read_file(project.state("suites/shell.assay")), Not(HasSubstr("old_tests")));
}

}  // namespace
}  // namespace assay::samples
