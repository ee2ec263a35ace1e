// Where `assay` and CTest share a run: tests that Assay did not declare, CTest's own settings,
// and one CTest test for a whole executable.
#include <csignal>
#include <thread>

#include "assay/program/process.hpp"
#include "sample.hpp"

namespace assay::samples {
namespace {

const std::string tests_for_ctest = R"cmake(
  add_test(NAME c.passes COMMAND tool)
  add_test(NAME c.fails COMMAND sh -c "echo '<end of output>'; echo; echo; echo Test Passed.; false")
  add_test(NAME c.is_missing COMMAND /no/such/program)
  add_test(NAME c.lacks_a_file COMMAND true)
  set_tests_properties(c.lacks_a_file PROPERTIES REQUIRED_FILES /no/such/file)
  assay_add_program_test(c.says_nothing COMMAND true PROPERTIES PASS_REGULAR_EXPRESSION hello)
  add_test(NAME c.skips COMMAND sh -c "exit 77")
  set_tests_properties(c.skips PROPERTIES SKIP_RETURN_CODE 77)
  add_test(NAME c.is_off COMMAND false)
  set_tests_properties(c.is_off PROPERTIES DISABLED TRUE)
  add_test(NAME c.good_set_up COMMAND touch ${CMAKE_SOURCE_DIR}/database)
  set_tests_properties(c.good_set_up PROPERTIES FIXTURES_SETUP good LABELS set-up)
  add_test(NAME c.bad_set_up COMMAND sh -c "echo no room; false")
  set_tests_properties(c.bad_set_up PROPERTIES FIXTURES_SETUP bad)
  assay_add_program_test(c.needs_good COMMAND test -f ${CMAKE_SOURCE_DIR}/database
                         PROPERTIES FIXTURES_REQUIRED good)
  assay_add_program_test(c.needs_bad COMMAND true PROPERTIES FIXTURES_REQUIRED bad)
  assay_discover_tests(plain TEST_PREFIX c. TEST_FILTER *Right:*Shows* ENVIRONMENT FAIL=1
                       PROPERTIES WILL_FAIL TRUE))cmake";

TEST_CALLERS(ForeignTests, AreInTheSameReport) {
  SampleProject project = answer_sample(tests_for_ctest);
  const CallerRun run = run_with(caller, project, "^c\\.|^Answer");
  EXPECT_NE(run.status, 0);
  const Verdicts expected = {
      {"Answer.IsRight", Status::passed},   {"c.passes", Status::passed},
      {"c.fails", Status::failed},          {"c.is_missing", Status::failed},
      {"c.lacks_a_file", Status::failed},   {"c.says_nothing", Status::failed},
      {"c.skips", Status::skipped},         {"c.is_off", Status::disabled},
      {"c.good_set_up", Status::passed},    {"c.bad_set_up", Status::failed},
      {"c.needs_good", Status::passed},     {"c.needs_bad", Status::failed},
      {"c.Answer.IsRight", Status::failed}, {"c.Other.ShowsItsSurroundings", Status::passed}};
  EXPECT_EQ(verdicts_of(run.report), expected);
  const auto reason = [&](const char* name) {
    return run.report.test(name).failures.at(0).message;
  };
  EXPECT_THAT(reason("c.Answer.IsRight"), HasSubstr("WILL_FAIL"));
  EXPECT_THAT(reason("c.says_nothing"), HasSubstr("regular expression not found"));
  EXPECT_EQ(run.report.test("c.bad_set_up").output, "no room\n");
  EXPECT_EQ(verdicts_of(project.assay({"report", "--json", "-R", "^c\\.|^Answer"})), expected);
  EXPECT_EQ(project.assay({"list", "-L", "set-up"}).out, "c.good_set_up\n");
}

TEST_CALLERS(Properties, PassNoTestThatCrashedHungOrNeverStarted) {
  SampleProject project = answer_sample(R"cmake(
    set(says_ok PROPERTIES PASS_REGULAR_EXPRESSION "^OK\n$")
    assay_add_program_test(p.ends COMMAND sh -c "echo OK; false" ${says_ok})
    assay_add_program_test(p.hangs COMMAND sh -c "echo OK; sleep 600" TIMEOUT 0.2
                           PROPERTIES PASS_REGULAR_EXPRESSION OK)
    assay_add_program_test(p.is_silent COMMAND false PROPERTIES PASS_REGULAR_EXPRESSION "error|silent")
    assay_add_program_test(p.fails COMMAND false PROPERTIES WILL_FAIL TRUE)
    assay_add_program_test(p.crashes COMMAND sh -c "kill -ABRT $$" PROPERTIES WILL_FAIL TRUE)
    assay_add_program_test(p.is_missing COMMAND /no/such/program PROPERTIES WILL_FAIL TRUE))cmake");
  EXPECT_EQ(verdicts_of(run_with(caller, project, "^p\\.").report),
            (Verdicts{{"p.ends", Status::passed},
                      {"p.hangs", Status::failed},
                      {"p.is_silent", Status::failed},
                      {"p.fails", Status::passed},
                      {"p.crashes", Status::failed},
                      {"p.is_missing", Status::failed}}));
}

TEST(ForeignTests, BringTheirFixtures) {
  SampleProject project = answer_sample(tests_for_ctest + R"(
    add_test(NAME untidy COMMAND true)
    add_test(NAME bad_clean_up COMMAND false)
    set_tests_properties(untidy PROPERTIES FIXTURES_REQUIRED tidy)
    set_tests_properties(bad_clean_up PROPERTIES FIXTURES_CLEANUP tidy))");
  EXPECT_EQ(project.assay({"run", "-R", "needs_good"}).status, 0);
  const ToolRun set_up = project.assay({"run", "-R", "needs_bad"});
  EXPECT_EQ(set_up.status, 1);
  EXPECT_THAT(set_up.text(), HasSubstr("no room"));
  const ToolRun clean_up = project.assay({"run", "-R", "untidy"});
  EXPECT_EQ(clean_up.status, 1);
  EXPECT_THAT(clean_up.text(), HasSubstr("FAIL  bad_clean_up"));
}

TEST(ForeignTests, AreBuiltAndRunByTheCheckTarget) {
  SampleProject project = answer_sample(R"(
    add_executable(old_test old_test.cpp)
    add_test(NAME old COMMAND old_test))");
  project.write("old_test.cpp", "int main() { return 0; }\n");
  project.configure().checked();
  EXPECT_THAT(project.build("check").checked().out, HasSubstr("6 passed"));
  project.replace("old_test.cpp", "0", "1");
  project.build().checked();
  EXPECT_EQ(project.outcome("old").status, Status::stale);
  EXPECT_NE(project.build("check").status, 0);
}

TEST(ForeignTests, AreRetriedAndInterrupted) {
  SampleProject project = answer_sample(R"cmake(
    add_test(NAME late COMMAND sh -c "! mkdir tried" WORKING_DIRECTORY ${CMAKE_SOURCE_DIR})
    add_test(NAME deaf COMMAND sh -c "(trap '' TERM; exec sleep 600) & echo; echo process=$!; wait"))cmake");
  EXPECT_EQ(project.assay({"run", "--json", "-R", "late", "--retries", "1"}).test("late").status,
            Status::flaky);

  Process run = start_on_path(tool_command(
      {toolchain().assay, "run", "-B", project.binary(), "-R", "deaf", "--no-capture"}));
  ASSERT_TRUE(run.wait_for_output("\nprocess="));
  run.signal(SIGINT);
  const ProgramOutput output = run.wait();
  EXPECT_EQ(output.status, 1);
  // It has been sent SIGKILL, but on a busy machine it may not have had a turn to die yet.
  const std::string deaf = printed(output.out, "process");
  for (int waits = 0; waits < 3000 && is_alive(deaf); ++waits)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  EXPECT_FALSE(is_alive(deaf));
  EXPECT_EQ(project.outcome("deaf").status, Status::stale);
}

TEST_CALLERS(Launchers, StartTheirTargetsTests) {
  SampleProject project = answer_sample(R"(
    set_property(TARGET plain PROPERTY TEST_LAUNCHER env "A=by $<TARGET_FILE_NAME:tool>"))");
  const Outcome test = run_with(caller, project, "Surr").report.test("Other.ShowsItsSurroundings");
  EXPECT_EQ(test.status, Status::passed);
  EXPECT_EQ(printed(test.output, "A"), "by tool");
}

TEST_CALLERS(Launchers, LeaveAPropertyItsMeaning) {
  SampleProject project = answer_sample(R"cmake(
    set_property(TARGET plain PROPERTY TEST_LAUNCHER sh -c "echo launched && exec \"$@\"" sh)
    assay_discover_tests(plain TEST_PREFIX l.heard/ TEST_FILTER Answer.* PROPERTIES FAIL_REGULAR_EXPRESSION launched)
    assay_discover_tests(plain TEST_PREFIX l.inverted/ TEST_FILTER *Shows* ENVIRONMENT FAIL=1 A=a
                         PROPERTIES WILL_FAIL TRUE ENVIRONMENT_MODIFICATION A=string_append:b))cmake");
  const ToolRun report = run_with(caller, project, "^l\\.").report;
  EXPECT_EQ(verdicts_of(report),
            (Verdicts{{"l.heard/Answer.IsRight", Status::failed},
                      {"l.inverted/Other.ShowsItsSurroundings", Status::passed}}));
  EXPECT_EQ(printed(report.test("l.inverted/Other.ShowsItsSurroundings").output, "A"), "ab");
}

TEST(Launchers, MayCloseTheDescriptorsThatTheyGet) {
  SampleProject project = answer_sample(
      "set_property(TARGET plain PROPERTY TEST_LAUNCHER bash ${CMAKE_SOURCE_DIR}/launch.sh)");
  project.write("launch.sh", "for n in {3..40}; do exec {n}>&-; done\n\"$@\"\n");
  EXPECT_THAT(project.assay({"run"}).checked().out, HasSubstr("5 passed"));
}

TEST(IgnoredTests, AreNotRunByAssayEither) {
  SampleProject project = answer_sample(R"(
    add_test(NAME foreign_ignored COMMAND false)
    add_test(NAME foreign_kept COMMAND true))");
  const std::string custom = project.binary("CTestCustom.cmake");
  os::publish_file(custom,
                   "message(chatter)\n"
                   "set(CTEST_CUSTOM_TESTS_IGNORE Other.ShowsItsSurroundings foreign_ignored)\n");
  const ToolRun run = project.assay({"run", "--json", "-R", "Surr|foreign"}, {.env = {"FAIL=1"}});
  os::remove_file(custom);
  EXPECT_EQ(verdicts_of(run), (Verdicts{{"Other.ShowsItsSurroundings", Status::disabled},
                                        {"foreign_kept", Status::passed}}));
}

TEST(Grouping, MakesOneCtestTestOfEachExecutable) {
  SampleProject project = answer_sample(R"(
    set(ASSAY_CTEST_GROUPING executable)
    assay_discover_tests(plain MODULE only TEST_FILTER *Skips)
    assay_discover_tests(plain TEST_PREFIX not/ TEST_FILTER Answer.* PROPERTIES WILL_FAIL TRUE))");
  const ToolRun run = project.ctest({"-j2", "--output-on-failure"}, {.env = {"FAIL=1"}});
  EXPECT_EQ(verdicts_of_ctest(run), (Verdicts{{"plain", Status::failed},
                                              {"plain=2", Status::passed},
                                              {"plain=3", Status::passed},
                                              {"plain=4", Status::skipped},
                                              {"not/Answer.IsRight", Status::failed},
                                              {"Tool.Runs", Status::passed}}))
      << run;
  EXPECT_THAT(run.out, HasSubstr(place_of(project, "cases.cpp", "\"FAIL\"") + ": error: "));
  EXPECT_EQ(project.outcome("Other.ShowsItsSurroundings").status, Status::failed);
  EXPECT_EQ(project.outcome("Answer.IsRight").status, Status::passed);
  EXPECT_EQ(project.outcome("only:Other.Skips").status, Status::skipped);
  EXPECT_EQ(project.ctest({"-R", "^plain$"}).status, 0);
}

}  // namespace
}  // namespace assay::samples
