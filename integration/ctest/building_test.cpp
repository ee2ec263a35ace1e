// Tests are built before they run, under plain ctest too, and what is listed is what was built.
#include "assay/program/process.hpp"
#include "sample.hpp"

namespace assay::samples {
namespace {

/// Makes each build of `plain` add a line to "builds", and take a while.
const std::string counted_builds = R"(
  add_custom_target(count COMMAND sh -c "mkdir busy && sleep 0.3 && rmdir busy && echo >> builds"
                    WORKING_DIRECTORY ${CMAKE_SOURCE_DIR} VERBATIM)
  add_dependencies(plain count))";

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

TEST(Building, ThatFailsEndsTheRun) {
  SampleProject project = answer_sample();
  project.ctest({"-T", "test"}).checked();
  project.write("answer.cpp", "#error out of order\n");
  for (const ToolRun& run : {project.ctest({"-R", "Answer"}), project.assay({"run", "--json"})}) {
    EXPECT_NE(run.status, 0);
    EXPECT_THAT(run.text(), HasSubstr("out of order"));
    EXPECT_THAT(run.text(), Not(HasSubstr("Answer.IsRight")));
  }
  EXPECT_EQ(project.assay({"run"}).status, 1);
  EXPECT_FALSE(os::exists(project.binary("Testing/TAG")));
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

  project.write("deep/first/CMakeLists.txt",
                project.read("deep/first/CMakeLists.txt") + "add_test(NAME newer COMMAND false)\n");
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
  run_tool({tools.cmake, "-S", project.source(), "-B", there.cwd, "-G", "Ninja Multi-Config",
            "-DCMAKE_CONFIGURATION_TYPES=One;Two", "-DCMAKE_PREFIX_PATH=" + tools.prefix,
            "-DGTest_DIR=" + tools.gtest_dir, "-DCMAKE_CXX_FLAGS=" + tools.flags,
            "-DCMAKE_CXX_COMPILER=" + tools.compiler,
            "-DCMAKE_CXX_COMPILER_LAUNCHER=" + tools.launcher})
      .checked();
  EXPECT_EQ(verdicts_of_ctest(run_tool({tools.ctest, "-C", "two"}, there).checked()).size(), 2U);
  EXPECT_FALSE(os::exists(there.cwd + "/One/tool"));
  EXPECT_EQ(run_tool({tools.assay, "report", "-C", "two"}, there).status, 0);
  EXPECT_EQ(verdicts_of(run_tool({tools.assay, "report", "--json"}, there)),
            (Verdicts{{"own", Status::stale}, {"foreign", Status::stale}}));
  run_tool({tools.ctest, "-R", "own"}, there).checked();
  EXPECT_TRUE(os::exists(there.cwd + "/One/tool"));
  EXPECT_THAT(run_tool({tools.ctest, "-C", "three"}, there).err, HasSubstr("no configuration"));
}

TEST(Listing, GivesAnIdeWhatItNeeds) {
  SampleProject project = answer_sample();
  const std::string json =
      one_line(project.ctest({"--show-only=json-v1", "-R", "^Answer|Off"}).out);
  const std::string place = place_of(project, "cases.cpp", "TEST(Answer");
  EXPECT_THAT(json, HasSubstr("\"command\" : [ \"" + project.executable("plain") + "\""));
  EXPECT_THAT(json, HasSubstr(R"("LABELS", "value" : [ "plain", "unit" ])"));
  EXPECT_THAT(json, HasSubstr(R"("DISABLED", "value" : true)"));
  EXPECT_THAT(json, HasSubstr("\"WORKING_DIRECTORY\", \"value\" : \"" + project.binary()));
  EXPECT_THAT(json, HasSubstr("\"" + project.source("cases.cpp") + "\""));
  EXPECT_THAT(json, HasSubstr("\"line\" : " + place.substr(place.rfind(':') + 1)));
}

TEST(Listing, NamesAnExecutableThatIsNotBuiltWhereverItIs) {
  SampleProject project = answer_sample(
      "set_target_properties(plain PROPERTIES RUNTIME_OUTPUT_DIRECTORY \"my tests (größer)\")");
  os::remove_tree(project.binary("my tests (größer)"));
  project.configure().checked();
  EXPECT_THAT(project.ctest({"-N"}).out, HasSubstr("plain_NOT_BUILT"));
  EXPECT_EQ(verdicts_of_ctest(project.ctest().checked()).size(), 7U);
}

TEST(Listing, KeepsThePropertiesOfEveryTestThatIsRun) {
  SampleProject project = answer_sample();
  const Verdicts both = {{"Other.Skips", Status::skipped},
                         {"Other.DISABLED_IsOff", Status::disabled}};
  for (const Arguments& arguments :
       std::vector<Arguments>{{"-j2", "-T", "test", "--output-on-failure", "-R",
                               R"(^Other\.Skips$|^Other\.DISABLED_IsOff$)"},
                              {"-R", "[;]|ö|Skips|Off"},
                              {"-R", "[;]|\\]|Skips|Off"},
                              {"-R", "Answer", "-R", "Skips|Off"},
                              {"-R", "Skips", "-I", "4,4", "-U", "ON"}}) {
    const ToolRun run = project.ctest(arguments);
    EXPECT_EQ(verdicts_of_ctest(run), both) << run;
  }
}

TEST(Listing, IsInTheOrderOfTheSourceAndIsKept) {
  SampleProject project = answer_sample();
  const std::string names =
      "Answer.IsRight\nOther.ShowsItsSurroundings\nOther.Skips\nOther.DISABLED_IsOff (disabled)\n"
      "Tool.Runs\nfirst/Answer.IsRight\nsecond/Answer.IsRight\n";
  EXPECT_EQ(project.assay({"list"}).out, names);
  // The executable would crash if it were asked again.
  EXPECT_EQ(project.assay({"list"}, {.env = {"START=crash"}}).out, names);
  EXPECT_THAT(project.ctest({"-N"}, {.env = {"START=crash"}}).out, HasSubstr("Total Tests: 7"));
  EXPECT_THAT(project.assay({"list", "--json", "-R", "Off"}).out,
              HasSubstr(R"("module":"plain","kind":"unit")"));
}

TEST(Listing, ThatDoesNotEndWellIsAnError) {
  const std::map<std::string, std::string> causes = {
      {"crash", "SIGABRT"}, {"exit", "before its main"}, {"hang", "timeout: exceeded 900 ms"}};
  SampleProject project = answer_sample();
  for (const auto& [start, cause] : causes) {
    project.write(
        "more.cmake",
        "assay_discover_tests(plain DISCOVERY_TIMEOUT 0.9 ENVIRONMENT START=" + start + ")");
    const ToolRun run = start == "exit" ? project.assay({"run"}) : project.ctest();
    EXPECT_NE(run.status, 0);
    EXPECT_THAT(run.err, HasSubstr("cannot list the tests of plain"));
    EXPECT_THAT(run.err, HasSubstr(cause));
  }
}

}  // namespace
}  // namespace assay::samples
