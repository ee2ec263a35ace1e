// The CMake functions: their keywords, their targets, and what they say to a wrong call.
#include "sample.hpp"

namespace assay::samples {
namespace {

std::string names_with(SampleProject& project, const std::string& label) {
  return project.assay({"list", "-L", "^" + label + "$"}).out;
}

TEST(Declaring, WronglyIsAClearError) {
  const std::vector<std::pair<const char*, const char*>> mistakes = {
      {"assay_add_unit_tests(t)", "assay_add_unit_tests(t): SOURCES is missing"},
      {"assay_add_unit_tests(t SOURCE tool.cpp)", "unexpected argument \"SOURCE\""},
      {"assay_add_unit_tests(t SOURCES tool.cpp LIBRARY answer)", "Did you mean LIBRARIES?"},
      {"assay_discover_tests(plain LABELS quick TIMOUT 5)", "Did you mean TIMEOUT?"},
      {"assay_add_property_tests(t SOURCES tool.cpp CASES 0)", "CASES is \"0\""},
      {"assay_add_integration_tests(t SOURCES tool.cpp EXECUTABLES answer)",
       "\"answer\" in EXECUTABLES is not an executable"},
      {"assay_discover_tests(nothing)", "there is no such target"},
      {"assay_discover_tests(answer)", "not an executable"},
      {"assay_discover_tests(plain TIMEOUT soon)", "TIMEOUT is \"soon\""},
      {"assay_discover_tests(plain TIMEOUT LABELS a)", "TIMEOUT needs a value"},
      {"assay_discover_tests(plain MEMORY_LIMIT lots)", "a size such as"},
      {"assay_discover_tests(plain MODULE ../up)", "MODULE is \"../up\""},
      {"assay_discover_tests(plain ENVIRONMENT A)", "must be NAME=value"},
      {"assay_discover_tests(plain PROPERTIES COST FRESH_START)", "PROPERTIES needs a value"},
      {"assay_discover_tests(plain DATA missing)", "missing\" does not exist"},
      {"assay_discover_tests(plain DATA deep WORKING_DIRECTORY .)", "Give one of them"},
      {"assay_add_program_test(t)", "COMMAND is missing"},
      {"assay_add_task(tool COMMAND true)", "an executable has the same name"},
      {"set(ASSAY_CTEST_GROUPING suite)", "must be case or executable"}};
  SampleProject project = answer_sample();
  for (const auto& [code, message] : mistakes) {
    project.write("more.cmake", code);
    const ToolRun run = project.configure();
    EXPECT_NE(run.status, 0) << code;
    EXPECT_THAT(one_line(run.err), HasSubstr(message));
  }
}

TEST(Declaring, GivesEachKindItsLabelsAndASharedNameItsModule) {
  SampleProject project = answer_sample(R"(
    assay_add_property_tests(rules SOURCES $<TARGET_OBJECTS:cases> LIBRARIES answer
                             MODULE laws LABELS a b)
    assay_add_integration_tests(whole SOURCES $<TARGET_OBJECTS:cases> LIBRARIES answer)
    set_target_properties(rules whole PROPERTIES LINKER_LANGUAGE CXX))");
  const auto selected = [&](const std::string& label) {
    return verdicts_of_ctest(project.ctest({"-R", ":Answer", "-L", "^" + label + "$"}));
  };
  for (const char* label : {"property", "laws", "a", "b"}) {
    EXPECT_EQ(selected(label), (Verdicts{{"laws:Answer.IsRight", Status::passed}})) << label;
  }
  EXPECT_EQ(selected("integration"), (Verdicts{{"whole:Answer.IsRight", Status::passed}}));
  EXPECT_EQ(selected("unit"), (Verdicts{{"plain:Answer.IsRight", Status::passed}}));
  const Outcome outcome = project.outcome("laws:Answer.IsRight");
  EXPECT_EQ(outcome.kind + " " + outcome.module, "property laws");

  // An IDE builds just the test's own target.
  os::remove_file(project.executable("tool"));
  project.build("whole").checked();
  EXPECT_TRUE(os::exists(project.executable("tool")));
}

TEST(Declaring, PlacesAProgramTestAtItsCall) {
  SampleProject project = answer_sample(R"(assay_add_program_test(c++2 COMMAND true)
    assay_add_program_test(
      "c++" COMMAND true)
    assay_add_program_test("c;[d" COMMAND true)
    set(computed c--)
    assay_add_program_test(${computed} COMMAND true))");
  const ToolRun run = project.assay({"run", "--json", "-R", "^c"});
  EXPECT_EQ(run.test("c++").file, project.source("more.cmake"));
  EXPECT_EQ(run.test("c++").line, 2);
  EXPECT_EQ(run.test("c;[d").line, 4);
  EXPECT_EQ(run.test("c--").line, 1);
}

TEST(Declaring, BuildsEveryTargetWhoseFileATestIsGiven) {
  SampleProject project = answer_sample(R"(
    foreach(name IN ITEMS in_variable in_argument in_definition)
      add_executable(${name} EXCLUDE_FROM_ALL tool.cpp)
    endforeach()
    assay_add_program_test(given COMMAND sh -c "$TOOL" ENVIRONMENT TOOL=$<TARGET_FILE:in_variable>)
    assay_discover_tests(plain TEST_PREFIX given/ EXTRA_ARGS --in=$<TARGET_FILE_DIR:in_argument>)
    target_compile_definitions(plain PRIVATE TOOL="$<TARGET_FILE:in_definition>")
    add_subdirectory(imports))");
  project.write("imports/CMakeLists.txt", R"(
    add_executable(Its::shell IMPORTED)
    set_target_properties(Its::shell PROPERTIES IMPORTED_LOCATION /bin/sh)
    assay_add_program_test(given_import COMMAND env $<TARGET_FILE:Its::shell> -c true))");
  project.ctest({"-R", "^given"}).checked();
  for (const char* name : {"in_variable", "in_argument", "in_definition"}) {
    EXPECT_TRUE(os::exists(project.executable(name))) << name;
  }
}

TEST(Declaring, MayComeLateAndBeAddedToAfterwards) {
  SampleProject project = answer_sample(R"(
    add_library(failing_main STATIC failing_main.cpp)
    function(declare)
      assay_add_unit_tests(late SOURCES $<TARGET_OBJECTS:cases> LABELS TIMER MODEL PROPERTY)
      target_link_libraries(late answer failing_main)
    endfunction()
    cmake_language(DEFER CALL declare))");
  project.write("failing_main.cpp", "int main() { return 7; }");
  project.configure().checked();
  EXPECT_EQ(project.run("late").status, 7);
  EXPECT_TRUE(os::exists(project.executable("late") + ".assay"));
}

TEST_CALLERS(DiscoverTests, TakesTheOptionsOfGoogleTestsOwn) {
  SampleProject project = answer_sample(R"cmake(
    assay_discover_tests(plain
      TEST_PREFIX "my [tests]; " TEST_SUFFIX ".$<TARGET_PROPERTY:plain,NAME>"
      TEST_FILTER "Other.*-*Skips:*Off" EXTRA_ARGS --size=2 "a;b \"c\" \${d}" ""
      WORKING_DIRECTORY ${CMAKE_SOURCE_DIR}/deep XML_OUTPUT_DIR ${CMAKE_SOURCE_DIR}/xml
      NO_PRETTY_TYPES NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST DISCOVERY_EXTRA_ARGS --quick
      PROPERTIES ENVIRONMENT "A=1;B=two words" TIMEOUT 30 DISCOVERY_TIMEOUT 30))cmake");
  const std::string name = "my [tests]; Other.ShowsItsSurroundings.plain";
  const ToolRun report = run_with(caller, project, "^my").report;
  ASSERT_EQ(verdicts_of(report), (Verdicts{{name, Status::passed}})) << report;
  const std::string output = report.test(name).output;
  EXPECT_EQ(printed(output, "folder"), project.source("deep"));
  EXPECT_EQ(printed(output, "A") + printed(output, "B"), "1two words");
  EXPECT_THAT(output, HasSubstr("<--size=2><a;b \"c\" ${d}><>"));
  EXPECT_THAT(project.read("xml/" + name + ".xml"), HasSubstr("name=\"ShowsItsSurroundings\""));
}

TEST(DiscoverTests, TakesCallsAsRealProjectsWriteThem) {
  SampleProject project = answer_sample(R"(
    set(has_value FALSE)
    set(got_TIMEOUT never)
    add_executable(my::plain ALIAS plain)
    assay_discover_tests(plain TEST_PREFIX a/ TEST_FILTER Answer.* PROPERTIES LABELS one two)
    assay_discover_tests(plain TEST_PREFIX b/ TEST_FILTER Answer.* PROPERTIES LABELS "one;two")
    assay_discover_tests(my::plain TEST_PREFIX c/ TEST_FILTER Answer.* PROPERTIES LABELS "one\;two")
    assay_discover_tests(plain TEST_PREFIX d/ TEST_SUFFIX ${nothing} TEST_FILTER "" LABELS three
                         XML_OUTPUT_DIR ${nothing} WORKING_DIRECTORY ${nothing} DISCOVERY_TIMEOUT)
    assay_discover_tests(plain TEST_PREFIX e/ PROPERTIES DISABLED TRUE)
    set_property(DIRECTORY deep/first PROPERTY LABELS of-folder)
    set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILES))");
  for (const char* label : {"one", "two"}) {
    EXPECT_EQ(names_with(project, label), "a/Answer.IsRight\nb/Answer.IsRight\nc/Answer.IsRight\n");
    EXPECT_EQ(verdicts_of_ctest(project.ctest({"-L", std::string(label) + "$"})).size(), 3U);
  }
  EXPECT_EQ(detail::lines(names_with(project, "three")).size(), 4U);
  EXPECT_EQ(names_with(project, "of-folder"), "first/Answer.IsRight\n");
  EXPECT_EQ(project.outcome("e/Answer.IsRight").status, Status::disabled);
}

TEST_CALLERS(DiscoverTests, LetsAScriptSetPropertiesThroughTheTestList) {
  SampleProject project = answer_sample(R"(
    assay_discover_tests(plain TEST_PREFIX listed/ TEST_FILTER Answer.* TEST_LIST mine)
    set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${CMAKE_SOURCE_DIR}/script.cmake))");
  project.write("script.cmake", "set_tests_properties(${mine} PROPERTIES WILL_FAIL TRUE)");
  EXPECT_EQ(
      verdicts_of(run_with(caller, project, "^(listed/)?Answer").report),
      (Verdicts{{"Answer.IsRight", Status::passed}, {"listed/Answer.IsRight", Status::failed}}));
}

TEST(Targets, LeaveAPlainNameToTheProject) {
  SampleProject project = answer_sample("add_custom_target(check COMMAND echo the project checks)");
  project.configure().checked();
  const ToolRun own = project.build("check");
  EXPECT_THAT(own.out, HasSubstr("the project checks"));
  EXPECT_THAT(own.out, Not(HasSubstr("passed")));
  EXPECT_THAT(project.build("assay-check").checked().out, HasSubstr("5 passed"));
  for (const char* name : {"update-snapshots", "assay-update-snapshots"}) {
    EXPECT_EQ(project.build(name).status, 0);
  }
}

TEST(Declaring, WithoutEnableTestingWarnsAndLosesNoTest) {
  SampleProject project(
      Files{{"CMakeLists.txt", R"(
                            cmake_minimum_required(VERSION 3.22)
                            project(Sample CXX)
                            find_package(Assay REQUIRED)
                            assay_add_program_test(unseen COMMAND true)
                            add_subdirectory(tests))"},
            {"tests/CMakeLists.txt", "enable_testing()\nadd_test(foreign false)"}});
  EXPECT_THAT(one_line(project.configure().checked().err), HasSubstr("Call enable_testing()"));
  EXPECT_EQ(verdicts_of(project.assay({"run", "--json"})),
            (Verdicts{{"unseen", Status::passed}, {"foreign", Status::failed}}));
}

}  // namespace
}  // namespace assay::samples
