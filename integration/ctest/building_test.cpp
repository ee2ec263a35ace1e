// Tests are built before they run, under plain ctest too.
#include <assay/test.hpp>

#include "../scale/hidden.hpp"
#include "assay/program/process.hpp"
#include "sample.hpp"

namespace assay::samples {
namespace {

/// Makes each build of `plain` add a line to "builds", and take a while.
const std::string counted_builds = R"(
  add_custom_target(count COMMAND sh -c "mkdir busy && sleep 0.3 && rmdir busy && echo >> builds"
                    WORKING_DIRECTORY ${CMAKE_SOURCE_DIR} VERBATIM)
  add_dependencies(plain count))";

/// For a generator of the test's own choice.
void configure_with(const std::string& generator, const std::string& source,
                    const std::string& build) {
  const Toolchain& tools = toolchain();
  run_tool({tools.cmake, "-S", source, "-B", build, "-G", generator, "--no-warn-unused-cli",
            "-DCMAKE_PREFIX_PATH=" + tools.prefix, "-DGTest_DIR=" + tools.gtest_dir,
            "-DCMAKE_CXX_FLAGS=" + tools.flags, "-DCMAKE_CXX_COMPILER=" + tools.compiler,
            "-DCMAKE_CXX_COMPILER_LAUNCHER=" + tools.launcher},
           {.env = {"CMAKE_CONFIGURATION_TYPES=One;Two"}})
      .checked();
}

TEST_CALLERS(Building, ComesBeforeTheTests) {
  SampleProject project = answer_sample();
  EXPECT_EQ(run_with(caller, project, ".").status, 0);
  project.replace("answer.cpp", "42", "41");
  project.replace("answer.cpp", "nullptr", "\"Test\"");
  project.replace("tool.cpp", "0", "1");
  project.write("more.cmake", "add_executable(old old.cpp)\nadd_test(NAME Old COMMAND old)");
  project.write("old.cpp", "int main() {}");
  os::remove_file(project.executable("old"));
  const CallerRun run = run_with(caller, project, "^Answer|Added|Tool|Old");
  EXPECT_NE(run.status, 0);
  EXPECT_EQ(verdicts_of(run.report), (Verdicts{{"Answer.IsRight", Status::failed},
                                               {"Added.Test", Status::failed},
                                               {"Old", Status::passed},
                                               {"Tool.Runs", Status::failed}}));
}

TEST(Building, ReachesTheExcludedTargetsThatPlainTestsRun) {
  SampleProject project = answer_sample(R"(
    foreach(name named given bare)
      add_executable(${name} EXCLUDE_FROM_ALL apart.cpp)
    endforeach()
    set_target_properties(bare PROPERTIES RUNTIME_OUTPUT_DIRECTORY $<1:${CMAKE_BINARY_DIR}>)
    add_test(NAME x.named COMMAND named)
    add_test(NAME x.given COMMAND sh -c "'$<TARGET_FILE:given>' now")
    add_test(x.bare bare)
    add_executable(listed EXCLUDE_FROM_ALL)
    target_link_libraries(listed cases GTest::gtest_main)
    include(GoogleTest)
    gtest_discover_tests(listed TEST_PREFIX x. TEST_FILTER Answer.* DISCOVERY_TIMEOUT 60)

    add_executable(named_too EXCLUDE_FROM_ALL wrong.cpp)
    add_test(NAME expects_no_build COMMAND echo --target named_too)
    add_test(NAME off COMMAND named_too)
    set_tests_properties(off PROPERTIES DISABLED ON)
    add_subdirectory(vendor EXCLUDE_FROM_ALL))");
  project.write("wrong.cpp", "#error not to be built\n");
  project.write("vendor/CMakeLists.txt", R"(
    project(Vendor CXX)
    add_executable(theirs ../wrong.cpp)
    add_test(NAME theirs COMMAND theirs))");
  const auto all = [](Status status) {
    return Verdicts{{"x.named", status}, {"x.given", status}, {"x.bare", status}};
  };
  project.write("apart.cpp", "int main() {}");
  Verdicts first = all(Status::passed);
  first["x.Answer.IsRight"] = Status::passed;
  EXPECT_EQ(verdicts_of_ctest(project.ctest({"-R", "^x"})), first);
  project.write("apart.cpp", "int main() { return 1; }");
  EXPECT_EQ(verdicts_of(project.assay({"run", "--json", "-R", "^x.[a-z]"})), all(Status::failed));
  project.write("apart.cpp", "int main() {}");
  project.build("check");
  EXPECT_EQ(verdicts_of(project.assay({"report", "--json", "-R", "^x"})), first);
}

TEST(Building, ComesFirstInAFolderWithOnlyPlainTests) {
  SampleProject project = answer_sample("add_subdirectory(others)");
  project.write("others/CMakeLists.txt", "add_test(NAME other COMMAND tool)");
  project.build().checked();
  project.replace("tool.cpp", "0", "1");
  EXPECT_NE(project.ctest({}, {.cwd = project.binary("others")}).status, 0);
  EXPECT_EQ(project.outcome("other").status, Status::failed);
}

TEST(Building, ThatFailsEndsTheRun) {
  SampleProject project = answer_sample();
  project.ctest({"-T", "test"}).checked();
  project.write("answer.cpp", "#error out of order\n");
  for (const ToolRun& run : {project.ctest({"-R", "Answer"}), project.assay({"run", "--json"})}) {
    EXPECT_NE(run.status, 0);
    EXPECT_THAT(run.text(), HasSubstr("out of order"));
    EXPECT_THAT(run.text(), Not(HasSubstr("Answer.IsRight")));
    EXPECT_THAT(run.text(), Not(HasSubstr("(_assay_")));
  }
  EXPECT_FALSE(os::exists(project.binary("Testing/TAG")));
}

TEST_CALLERS(Building, ThatFailsLeavesNoPassInTheReport) {
  SampleProject project = answer_sample();
  project.assay({"run"}).checked();
  project.write("answer.cpp", "#error out of order\n");
  EXPECT_EQ(caller == Caller::ctest ? project.ctest({"-R", "^Answer"}).status != 0
                                    : project.assay({"run", "-R", "^Answer"}).status,
            1);
  EXPECT_EQ(verdicts_of(project.assay({"report", "--json", "-R", "^(Answer|Tool)"})),
            (Verdicts{{"Answer.IsRight", Status::stale}, {"Tool.Runs", Status::passed}}));
}

TEST(Building, IsNotNeededInACopyOfTheBuildFolder) {
  SampleProject project = answer_sample();
  const std::string copy = temp_dir() / "copy";
  run_tool({"cp", "-r", project.binary(), copy}).checked();
  const Context unbuilt = {.env = {"ASSAY_BUILD=0"}};
  EXPECT_THAT(run_tool({toolchain().assay, "run", "-B", copy}, unbuilt).err,
              HasSubstr("has been moved or copied"));

  // As on a second machine: the same path, new times, and no sources.
  const Hidden source(project.source());
  const Hidden original(project.binary());
  run_tool({"cp", "-r", copy, project.binary()}).checked();
  EXPECT_EQ(verdicts_of_ctest(project.ctest({}, unbuilt).checked()).size(), 7U);
  EXPECT_THAT(project.assay({"run"}, unbuilt).checked().out, HasSubstr("5 passed"));
}

TEST(Building, OfOneSuiteLeavesTheOthersAlone) {
  SampleProject project = answer_sample();
  project.write("tool.cpp", "#error out of order\n");
  EXPECT_THAT(project.assay({"list", "--suite", "plain"}).checked().out,
              testing::AllOf(HasSubstr("second/Answer"), Not(HasSubstr("Tool"))));
  EXPECT_THAT(project.assay({"run", "--suite", "plain=2"}).checked().out, HasSubstr("\n1 passed"));
}

TEST(Building, NeverStartsBesideABusyMake) {
  const SampleProject project(Files{{"CMakeLists.txt", R"(
    cmake_minimum_required(VERSION 3.22)
    project(Sample CXX)
    find_package(Assay REQUIRED)
    enable_testing()
    assay_add_program_test(own COMMAND true)
    add_custom_target(busy ALL COMMAND sh -c "touch begun; until test -f done; do sleep 0.02; done" VERBATIM)
    add_custom_target(testing ALL VERBATIM COMMAND sh -c
        "until test -f begun; do sleep 0.02; done; \"$0\"; touch done" ${CMAKE_CTEST_COMMAND}))"}});
  configure_with("Unix Makefiles", project.source(), project.binary());
  const ToolRun run = run_tool({"make", "-j2"}, {.cwd = project.binary()});
  EXPECT_THAT(run.err, HasSubstr("Make is still building in this folder")) << run;
  EXPECT_THAT(verdicts_of_ctest(run), IsEmpty());
}

TEST(Building, IsLeftOutOfAListingOrOnRequest) {
  SampleProject project = answer_sample();
  project.write("answer.cpp", "#error out of order\n");
  for (const char* flag : {"-N", "--show-only", "--show-only=json-v1", "--print-labels"}) {
    const ToolRun run = project.ctest({flag});
    EXPECT_EQ(run.status, 0) << run;
    EXPECT_EQ(run.err, "");
    EXPECT_THAT(run.out,
                testing::AnyOf(testing::StartsWith("{"), testing::StartsWith("Test project")));
  }
  EXPECT_EQ(project.ctest({}, {.env = {"ASSAY_BUILD=0"}}).status, 0);
  EXPECT_EQ(project.assay({"run"}, {.env = {"ASSAY_BUILD=0"}}).status, 0);
  EXPECT_EQ(project.assay({"run", "--no-build"}).status, 0);
}

TEST(Building, HappensOnceFromAnyFolderAndNeverTwiceAtOnce) {
  SampleProject project = answer_sample(counted_builds);
  Process other = start_on_path(tool_command({toolchain().ctest}, {.cwd = project.binary()}));
  const ToolRun run = project.ctest({}, {.cwd = project.binary("deep/first")});
  EXPECT_EQ(other.wait({}).status, 0);
  EXPECT_EQ(verdicts_of_ctest(run), (Verdicts{{"first/Answer.IsRight", Status::passed}})) << run;
  EXPECT_EQ(project.read("builds"), "\n\n");
}

TEST(Building, NeverStartsBesideAnOuterBuild) {
  SampleProject project = answer_sample(counted_builds);
  project.build().checked();
  project.replace("answer.cpp", "42", "41");
  const ToolRun run =
      run_tool({toolchain().cmake, "--build", project.binary(), "-j2", "--target", "all", "test"});
  EXPECT_NE(run.status, 0);
  EXPECT_THAT(run.text(), Not(HasSubstr("mkdir: ")));
  EXPECT_THAT(run.text(), testing::AnyOf(HasSubstr("Answer.IsRight (Failed)"),
                                         HasSubstr("Ninja is still building in this folder")));
}

TEST(Building, MayItselfRunTheTests) {
  SampleProject project = answer_sample(R"(
    add_test(NAME foreign COMMAND true)
    add_custom_target(at_once ALL COMMAND ${CMAKE_CTEST_COMMAND} -R ^Tool)
    add_dependencies(at_once plain tool))");
  EXPECT_EQ(project.assay({"run"}).status, 0);
  EXPECT_THAT(project.build().checked().out, HasSubstr("Tool.Runs"));
}

TEST(Building, ComesBeforeTheTestTarget) {
  SampleProject project = answer_sample();
  project.replace("tool.cpp", "0", "1");
  const ToolRun run = project.build("test");
  EXPECT_EQ(verdicts_of_ctest(run)["Tool.Runs"], Status::failed) << run;
  EXPECT_EQ(verdicts_of_ctest(run)["Answer.IsRight"], Status::passed);
}

TEST(Building, MayRewriteTheFileThatCtestIsReading) {
  SampleProject project = answer_sample();
  project.write("more.cmake", "add_test(NAME new COMMAND false)\n");
  const ToolRun top = project.ctest();
  EXPECT_THAT(top.out, HasSubstr("1 tests failed out of 7")) << top;
  EXPECT_EQ(verdicts_of_ctest(top)["new"], Status::failed);

  project.append("deep/first/CMakeLists.txt", "add_test(NAME newer COMMAND false)\n");
  const ToolRun below = project.ctest({}, {.cwd = project.binary("deep")});
  EXPECT_EQ(verdicts_of_ctest(below), (Verdicts{{"first/Answer.IsRight", Status::passed},
                                                {"newer", Status::failed},
                                                {"second/Answer.IsRight", Status::passed}}))
      << below;
}

TEST(Building, WorksForEachConfigurationInAPathWithSpaces) {
  const SampleProject project(Files{{"CMakeLists.txt", R"(
                                      add_executable(tool tool.cpp)
                                      assay_add_program_test(own COMMAND tool)
                                      add_test(NAME foreign COMMAND tool))"},
                                    {"tool.cpp", "int main() {}"}});
  const Toolchain& tools = toolchain();
  const Context there = {.cwd = project.binary("my build (größer)")};
  configure_with("Ninja Multi-Config", project.source(), there.cwd);
  EXPECT_EQ(verdicts_of_ctest(run_tool({tools.ctest, "-C", "two"}, there).checked()).size(), 2U);
  EXPECT_FALSE(os::exists(there.cwd + "/One/tool"));
  EXPECT_EQ(run_tool({tools.assay, "report", "-C", "two"}, there).status, 0);
  EXPECT_EQ(verdicts_of(run_tool({tools.assay, "report", "--json"}, there)),
            (Verdicts{{"own", Status::stale}, {"foreign", Status::stale}}));
  run_tool({tools.ctest, "-R", "own"}, there).checked();
  EXPECT_TRUE(os::exists(there.cwd + "/One/tool"));
  EXPECT_THAT(run_tool({tools.ctest, "-C", "three"}, there).err, HasSubstr("no configuration"));
}

}  // namespace
}  // namespace assay::samples
