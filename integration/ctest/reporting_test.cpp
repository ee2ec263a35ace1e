// `assay report` after plain ctest: no pass is shown that the latest ctest did not give.
#include <csignal>
#include <thread>

#include "../scale/hidden.hpp"
#include "assay/program/process.hpp"
#include "assay/system/entries.hpp"
#include "sample.hpp"

namespace assay::samples {
namespace {

TEST(Report, RemembersWhatALaterCtestTakesFromItsLog) {
  SampleProject project = answer_sample(R"(
    add_test(NAME fickle COMMAND test ! -f ${CMAKE_SOURCE_DIR}/broken))");
  project.assay({"run", "-R", "fickle"}).checked();
  project.write("broken", "");
  project.ctest({"-R", "fickle"});
  project.ctest({"-R", "Tool"}).checked();
  project.ctest({"-N"}).checked();
  EXPECT_EQ(project.outcome("fickle").status, Status::failed);

  project.remove("broken");
  project.ctest({"-T", "test", "-R", "fickle"}).checked();
  EXPECT_EQ(project.outcome("fickle").status, Status::passed);
}

TEST(Report, HasTheFailuresOfTwoCtestsAtOnce) {
  SampleProject project = answer_sample(R"cmake(
    add_test(NAME early COMMAND false)
    add_test(NAME fickle COMMAND sh -c "test -z \"$WAIT\" && exit 1; echo begun$$; cat ../source/gate")
    add_test(NAME late COMMAND false))cmake");
  run_tool({"mkfifo", project.source("gate")}).checked();
  Process slow = start_on_path(tool_command({toolchain().ctest, "-V", "-R", "early|fickle"},
                                            {.env = {"WAIT=1"}, .cwd = project.binary()}));
  ASSERT_TRUE(slow.wait_for_output(": begun"));
  project.ctest({"-R", "fickle|late"});
  os::overwrite_file(project.source("gate"), "");
  slow.wait();
  project.remove("gate");
  EXPECT_EQ(
      verdicts_of(project.assay({"report", "--json", "-L", "ctest"})),
      (Verdicts{{"early", Status::failed}, {"fickle", Status::failed}, {"late", Status::failed}}));
}

TEST(Report, ShowsNoSkipAsAPassAfterTwoCtestsAtOnce) {
  SampleProject project = answer_sample(R"cmake(
    add_test(NAME slow COMMAND sh -c "echo begun$$; cat ../source/gate; exit 77")
    add_test(NAME quick COMMAND sh -c "exit 77")
    add_test(NAME good COMMAND true)
    set_tests_properties(slow quick PROPERTIES SKIP_RETURN_CODE 77))cmake");
  run_tool({"mkfifo", project.source("gate")}).checked();
  Process slow = start_on_path(
      tool_command({toolchain().ctest, "-V", "-R", "slow"}, {.cwd = project.binary()}));
  ASSERT_TRUE(slow.wait_for_output(": begun"));
  project.ctest({"-R", "quick|good"});
  os::overwrite_file(project.source("gate"), "");
  slow.wait();
  project.remove("gate");
  EXPECT_EQ(
      verdicts_of(project.assay({"report", "--json", "-L", "ctest"})),
      (Verdicts{{"slow", Status::skipped}, {"quick", Status::stale}, {"good", Status::passed}}));
}

TEST(Report, TrustsNoPassWhenWhatItKeptOfCtestsLogsIsDamaged) {
  SampleProject project = answer_sample("assay_add_program_test(good COMMAND true)");
  project.ctest({"-R", "good"}).checked();
  EXPECT_EQ(project.outcome("good").status, Status::passed);
  os::publish_file(project.binary(".assay/ctest-results"), "\xff damaged");
  EXPECT_EQ(project.outcome("good").status, Status::stale);
  project.ctest({"-R", "good"}).checked();
  EXPECT_EQ(project.outcome("good").status, Status::passed);
}

TEST(Report, HasTheResultsOfACtestWhoseLogWasRemovedAsItStarted) {
  SampleProject project =
      answer_sample("add_test(NAME good COMMAND true)\nadd_test(NAME bad COMMAND false)");
  project.write("above/CTestTestfile.cmake",
                "file(GLOB logs Testing/Temporary/*)\nfile(REMOVE ${logs})\nsubdirs([[" +
                    project.binary() + "]])\n");
  project.ctest({"-R", "good|bad"}, {.cwd = project.source("above")});
  EXPECT_EQ(verdicts_of(project.assay({"report", "--json", "-L", "ctest"})),
            (Verdicts{{"good", Status::passed}, {"bad", Status::failed}}));
}

/// The names that a report shows as stale.
std::vector<std::string> stale_tests(SampleProject& project) {
  std::vector<std::string> names;
  for (const auto& [name, status] :
       verdicts_of(project.assay({"report", "--json", "-R", "^i[.]"}))) {
    if (status == Status::stale) names.push_back(name);
  }
  return names;
}

TEST_CALLERS(Report, HasNoPassThatIsOlderThanAnInput) {
  SampleProject project = answer_sample(R"cmake(
    assay_add_program_test(i.data COMMAND true DATA files)
    assay_add_program_test(i.script COMMAND sh ${CMAKE_SOURCE_DIR}/own.sh)
    assay_add_program_test(i.placed COMMAND touch made WORKING_DIRECTORY ${CMAKE_SOURCE_DIR}/place)
    assay_add_program_test(i.writes COMMAND sh -c "sleep 0.02; date > ${CMAKE_SOURCE_DIR}/place/out")
    add_test(NAME i.plain COMMAND sh plain.sh WORKING_DIRECTORY ${CMAKE_SOURCE_DIR})
    add_test(NAME i.plain_writes COMMAND touch ${CMAKE_BINARY_DIR}/written)
    add_library(loaded SHARED loaded.cpp)
    add_executable(loads tool.cpp)
    target_link_libraries(loads -Wl,--no-as-needed loaded)
    assay_add_program_test(i.library COMMAND loads))cmake");
  for (const char* name :
       {"files/deep/a", "files/b", "own.sh", "plain.sh", "place/c", "loaded.cpp"})
    project.write(name, "\n");
  project.write("older", "true\n");
  const std::vector<std::pair<std::string, std::function<void()>>> changes = {
      {"i.data", [&] { project.write("files/deep/a", "new"); }},
      {"i.data", [&] { project.remove("files/deep/a"); }},
      {"i.script",
       [&] {
         run_tool({"mv", project.source("older"), project.source("own.sh")});
       }},
      {"i.placed", [&] { project.write("place/c", "new"); }},
      {"i.plain", [&] { project.write("plain.sh", "true\n"); }},
      {"i.library", [&] {
         project.write("loaded.cpp", "int added;\n");
         project.build("loaded").checked();
       }}};
  for (const auto& [name, change] : changes) {
    EXPECT_EQ(run_with(caller, project, "^i[.]").status, 0);
    project.write("junit.xml", name);
    EXPECT_THAT(stale_tests(project), IsEmpty());
    // The times of files are no finer than a tick of the kernel's.
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    change();
    EXPECT_THAT(stale_tests(project), ElementsAre(name));
  }
}

TEST(Report, AfterCtestIsStaleOnceAnExecutableIsNewer) {
  SampleProject project = answer_sample();
  project.ctest().checked();
  const ToolRun report = project.assay(
      {"report", "--junit", project.source("junit.xml"), "--html", project.source("page.html")});
  EXPECT_EQ(report.status, 0) << report;
  EXPECT_THAT(report.out, HasSubstr("5 passed"));
  EXPECT_THAT(project.read("junit.xml"), HasSubstr("not today"));
  EXPECT_THAT(project.read("page.html"), HasSubstr("Answer.IsRight"));

  project.replace("answer.cpp", "42", "41");
  project.build().checked();
  const ToolRun later = project.assay({"report", "--json"});
  EXPECT_EQ(later.status, 1);
  EXPECT_EQ(later.test("Answer.IsRight").status, Status::stale);
  EXPECT_EQ(later.test("Tool.Runs").status, Status::passed);
}

/// `plain` loads a library from the build's folder "library", and has passed.
SampleProject sample_with_a_library(const std::string& grouping) {
  SampleProject project = answer_sample("set(ASSAY_CTEST_GROUPING " + grouping + R"()
    add_library(needed SHARED tool.cpp)
    target_compile_definitions(needed PRIVATE main=unused)
    set_target_properties(needed PROPERTIES LIBRARY_OUTPUT_DIRECTORY $<1:library>)
    target_link_libraries(plain -Wl,--no-as-needed needed))");
  project.ctest().checked();
  return project;
}

TEST(Report, FailsATestThatCtestCouldNotLoad) {
  for (const char* grouping : {"case", "executable"}) {
    SampleProject project = sample_with_a_library(grouping);
    // Once the tests are listed.
    project.write("hide.cmake",
                  "if(EXISTS \"$ENV{HIDE}\")\nfile(RENAME $ENV{HIDE} $ENV{HIDE}.hidden)\nendif()");
    project.append("more.cmake", R"(
      set_property(DIRECTORY deep/second APPEND PROPERTY TEST_INCLUDE_FILES ${CMAKE_SOURCE_DIR}/hide.cmake))");
    const std::string library = project.binary("library");
    EXPECT_NE(project.ctest({}, {.env = {"HIDE=" + library}}).status, 0);
    os::rename_entry(library + ".hidden", library);
    project.ctest({"-R", "Tool"}).checked();
    const Outcome unloaded = project.outcome("Answer.IsRight");
    EXPECT_EQ(unloaded.status, Status::failed);
    EXPECT_THAT(unloaded.output, HasSubstr("libneeded.so"));
    EXPECT_THAT(project.assay({"list", "--failed"}).out, HasSubstr("Answer.IsRight"));
    project.ctest().checked();
    EXPECT_EQ(project.assay({"report"}).status, 0);
  }
}

TEST(Report, FailsATestThatCtestCouldNotStart) {
  SampleProject project = answer_sample(
      "assay_add_program_test(placed COMMAND true WORKING_DIRECTORY ${CMAKE_SOURCE_DIR}/deep)");
  project.ctest().checked();
  const Hidden folder(project.source("deep"));
  EXPECT_NE(project.ctest({"-R", "placed"}, {.env = {"ASSAY_BUILD=0"}}).status, 0);
  EXPECT_THAT(project.outcome("placed").failures.at(0).message, HasSubstr("working directory"));
}

TEST(Report, FailsAGroupThatEndedBeforeItsTests) {
  SampleProject project = answer_sample("set(ASSAY_CTEST_GROUPING executable)");
  project.ctest().checked();
  EXPECT_NE(project.ctest({"-R", "^plain$"}, {.env = {"ASSAY_SEED=none"}}).status, 0);
  EXPECT_THAT(project.outcome("Answer.IsRight").output, HasSubstr("ASSAY_SEED"));
  EXPECT_EQ(project.outcome("first/Answer.IsRight").status, Status::passed);
}

TEST(Report, KeepsTheOutcomesOfAGroupThatWasKilledAfterThem) {
  SampleProject project = answer_sample("set(ASSAY_CTEST_GROUPING executable)");
  project.ctest().checked();
  // With no history the tests run in their order.
  os::remove_file(project.state("history"));
  const std::string mark = project.source("hanging");
  Process ctest = start_on_path(tool_command({toolchain().ctest, "-R", "^plain$"},
                                             {.env = {"HANG=" + mark}, .cwd = project.binary()}));
  while (!os::exists(mark) && ctest.running())
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  // As ctest ends a test at its time limit.
  const std::vector<os::ProcessInfo> group = os::descendants(ctest.id());
  for (const int signal : {SIGSTOP, SIGKILL}) {
    for (const os::ProcessInfo& process : group) os::send_signal(process.id, signal);
  }
  EXPECT_NE(ctest.wait().status, 0);
  EXPECT_EQ(project.outcome("Answer.IsRight").status, Status::passed);
  EXPECT_EQ(project.outcome("Other.ShowsItsSurroundings").status, Status::failed);
}

TEST(Report, HasNoPassForWhatARunStoppedBefore) {
  SampleProject project = answer_sample();
  project.assay({"run"}).checked();
  // The last failure starts first, however long the others took.
  project.assay({"run", "-R", "Surroundings"}, {.env = {"FAIL=1"}});
  project.assay({"run", "-j1", "--fail-fast", "-R", "^Other"}, {.env = {"FAIL=1"}});
  EXPECT_EQ(project.outcome("Other.Skips").status, Status::stale);
  EXPECT_EQ(project.outcome("Answer.IsRight").status, Status::passed);
}

TEST(Report, TellsATestOfAssaysFromAPlainOneOfItsName) {
  SampleProject project = answer_sample("add_test(NAME Answer.IsRight COMMAND false)");
  project.ctest({"-R", "^Answer"});
  const auto tests = project.assay({"report", "--json", "-R", "^Answer"}).tests();
  EXPECT_THAT(tests, ElementsAre(testing::Field(&Outcome::status, Status::passed),
                                 testing::Field(&Outcome::status, Status::failed)));
}

TEST(Report, TakesTheLastAttemptOfARepeatedTest) {
  SampleProject project = answer_sample(
      "assay_add_program_test(late COMMAND sh -c \"! mkdir ${CMAKE_SOURCE_DIR}/tried\")");
  project.ctest({"-R", "late", "--repeat", "until-pass:2"}).checked();
  EXPECT_EQ(project.outcome("late").status, Status::passed);
}

TEST(Report, HasNoPassForWhatAKilledCtestWasToRun) {
  SampleProject project = answer_sample(R"cmake(
    add_test(NAME k.waits COMMAND sh -c "echo; echo begun$$; sleep $DELAY")
    assay_add_program_test(k.later COMMAND true PROPERTIES COST -1))cmake");
  project.ctest({}, {.env = {"DELAY=0"}}).checked();
  Process ctest = start_on_path(tool_command({toolchain().ctest, "-V", "-R", "^k\\."},
                                             {.env = {"DELAY=600"}, .cwd = project.binary()}));
  ASSERT_TRUE(ctest.wait_for_output(": begun"));
  ctest.signal(SIGKILL);
  ctest.wait();
  project.ctest({"-R", "Tool"}).checked();
  const Arguments report = {"report", "--json", "-R", "^k|^Answer"};
  EXPECT_EQ(verdicts_of(project.assay(report)), (Verdicts{{"Answer.IsRight", Status::passed},
                                                          {"k.waits", Status::stale},
                                                          {"k.later", Status::stale}}));
  project.assay({"run", "-R", "^k"}, {.env = {"DELAY=0"}}).checked();
  EXPECT_EQ(project.assay(report).status, 0);
}

}  // namespace
}  // namespace assay::samples
