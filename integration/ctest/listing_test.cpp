// What ctest and `assay list` are told of the tests, and which of them a ctest selects.
#include "sample.hpp"

namespace assay::samples {
namespace {

TEST(Listing, GivesAnIdeWhatItNeeds) {
  SampleProject project = answer_sample();
  for (const char* pattern : {"^Answer|Off", "."}) {
    const std::string json = one_line(project.ctest({"--show-only=json-v1", "-R", pattern}).out);
    const std::string place = place_of(project, "cases.cpp", "TEST(Answer");
    EXPECT_THAT(json, HasSubstr("\"command\" : [ \"" + project.executable("plain") + "\""));
    EXPECT_THAT(json, HasSubstr(R"("LABELS", "value" : [ "plain", "unit" ])"));
    EXPECT_THAT(json, HasSubstr(R"("DISABLED", "value" : true)"));
    EXPECT_THAT(json, HasSubstr("\"WORKING_DIRECTORY\", \"value\" : \"" + project.binary()));
    EXPECT_THAT(json, HasSubstr("\"" + project.source("cases.cpp") + "\""));
    EXPECT_THAT(json, HasSubstr("\"line\" : " + place.substr(place.rfind(':') + 1)));
    if (has_cmake("3.30")) {
      EXPECT_THAT(json, HasSubstr(R"("DEF_SOURCE_LINE", "value" : ")" + place));
    }
  }
}

TEST(Listing, GivesALargeSuitesLabelsToNoOtherTest) {
  SampleProject project = answer_sample("add_subdirectory(large)");
  const std::string large =
      "assay_discover_tests(plain TEST_FILTER Many.* ENVIRONMENT START=many LABELS large)\n";
  const std::string small = "assay_add_program_test(small COMMAND true)\n";
  for (const std::string& both : {large + small, small + large}) {
    project.write("large/CMakeLists.txt", both);
    project.build().checked();
    EXPECT_THAT(project.ctest({"-N", "-L", "^large$"}).out, HasSubstr("Total Tests: 500\n"));
  }
}

TEST(Listing, NamesAnExecutableThatIsNotBuiltWhereverItIs) {
  SampleProject project = answer_sample(
      "set_target_properties(plain PROPERTIES RUNTIME_OUTPUT_DIRECTORY \"my tests (größer)\")");
  os::remove_tree(project.binary("my tests (größer)"));
  project.configure().checked();
  EXPECT_THAT(project.ctest({"-N"}).out, HasSubstr("plain_NOT_BUILT"));
  const Context unbuilt = {.env = {"ASSAY_BUILD=0"}};
  EXPECT_EQ(project.ctest({"-L", "^program$"}, unbuilt).status, 0);
  EXPECT_THAT(project.ctest({"-R", "Runs"}, unbuilt).err, HasSubstr("it is not built"));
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

TEST(Listing, NumbersTheTestsAlikeWhateverIsSelected) {
  SampleProject project = answer_sample();
  project.ctest({"-R", "Surroundings"}, {.env = {"FAIL=1"}});
  EXPECT_EQ(verdicts_of_ctest(project.ctest({"--rerun-failed"})),
            (Verdicts{{"Other.ShowsItsSurroundings", Status::passed}}));
  EXPECT_THAT(project.ctest({"-N"}).out, HasSubstr("#4: Other.DISABLED_IsOff (Disabled)"));
  EXPECT_THAT(project.ctest({"-N", "-L", "^unit$"}).out, HasSubstr("Total Tests: 6"));
}

TEST(Selecting, CtestRerunsWhatFailedThoughTheBuildAddsTestsBeforeIt) {
  const std::string failing = "add_test(NAME failing COMMAND false)\n";
  SampleProject project = answer_sample(failing);
  project.ctest({"-R", "failing"});
  project.write("more.cmake", "assay_add_program_test(new COMMAND true)\n" + failing);
  EXPECT_EQ(verdicts_of_ctest(project.ctest({"--rerun-failed"})),
            (Verdicts{{"failing", Status::failed}}));
}

TEST(Selecting, NoTestIsAnErrorUnderCtestToo) {
  for (const char* more : {"", "add_test(NAME foreign COMMAND true)"}) {
    SampleProject project = answer_sample(more);
    project.ctest().checked();
    for (const Arguments& nothing : std::vector<Arguments>{{"-R", "^Nothing\\.Here$", "-j2"},
                                                           {"-L", "none"},
                                                           {"-R", "Tool", "-E", "Runs"},
                                                           {"-I", "100,101"},
                                                           {"-I", "4,4"},
                                                           {"-R", "IsOff"},
                                                           {"-R", "Größe"}}) {
      const ToolRun run = project.ctest(nothing);
      EXPECT_NE(run.status, 0) << run;
      EXPECT_THAT(run.err, HasSubstr("no test is selected by " + nothing[0]));
      EXPECT_THAT(run.err, Not(HasSubstr("(_assay_")));
    }
    EXPECT_NE(project.ctest({"-R", "Tool|foreign"}, {.cwd = project.binary("deep")}).status, 0);
    os::publish_file(project.binary("numbers"), "1,1\n");
    EXPECT_THAT(verdicts_of_ctest(project.ctest({"-I", "numbers"}).checked()), testing::SizeIs(1));
    EXPECT_EQ(project.ctest({"-R", "Nothing"}, {.env = {"CTEST_NO_TESTS_ACTION=ignore"}}).status,
              0);
    EXPECT_EQ(project.ctest({"-R", "Nothing", "--no-tests=ignore"}).status, 0);
    EXPECT_EQ(project.ctest({"-R", "Nothing", "-N"}).status, 0);
    EXPECT_EQ(project.assay({"report"}).status, 0);
  }
}

TEST(Selecting, NoTestIsAnErrorWithAPresetToo) {
  SampleProject project = answer_sample();
  project.write("CMakePresets.json", R"({"version": 3,
    "configurePresets": [{"name": "c", "binaryDir": "${sourceDir}/../build"}],
    "testPresets": [
      {"name": "some", "configurePreset": "c", "filter": {"include": {"name": "Tool"}}},
      {"name": "none", "configurePreset": "c", "filter": {"include": {"name": "Nothing"}}},
      {"name": "quiet", "inherits": "none", "output": {"quiet": true}},
      {"name": "allowed", "inherits": "none", "execution": {"noTestsAction": "ignore"}}]})");
  const auto ctest = [&](const Arguments& words) {
    return project.ctest(words, {.cwd = project.source()});
  };
  EXPECT_THAT(verdicts_of_ctest(ctest({"--preset", "some"}).checked()), testing::SizeIs(1));
  EXPECT_EQ(project.outcome("Tool.Runs").status, Status::passed);
  EXPECT_EQ(ctest({"--preset", "allowed"}).status, 0);
  for (const Arguments& nothing : std::vector<Arguments>{
           {"--preset", "none"}, {"--preset=quiet"}, {"--preset", "some", "-E", "Runs"}}) {
    const ToolRun run = ctest(nothing);
    EXPECT_NE(run.status, 0) << run;
    EXPECT_THAT(run.err, HasSubstr("no test is selected by --preset"));
  }
}

TEST(Selecting, ATestThatOnlyCtestKnowsOfIsNoError) {
  SampleProject project = answer_sample(R"(
    add_test(NAME foreign COMMAND true)
    set(CMAKE_DIRECTORY_LABELS everywhere))");
  EXPECT_THAT(verdicts_of_ctest(project.ctest({"-R", "^foreign$"}).checked()), testing::SizeIs(1));
  EXPECT_EQ(project.ctest({"-L", "everywhere", "-R", "Tool"}).status, 0);

  // As a ctest that was killed leaves it.
  os::publish_file(project.binary("Testing/Temporary/LastTest.log.tmp12345"), "");
  project.write("above/CTestTestfile.cmake",
                "add_test(outer true)\nsubdirs([[" + project.binary() + "]])\n");
  EXPECT_EQ(verdicts_of_ctest(project.ctest({"-R", "outer"}, {.cwd = project.source("above")})),
            (Verdicts{{"outer", Status::passed}}));
}

TEST(Listing, HasTheTestsOfEachBuildBelowWhereCtestStarts) {
  SampleProject first = answer_sample();
  SampleProject second(Files{{"CMakeLists.txt", "assay_add_program_test(Second COMMAND false)"}});
  second.configure().checked();
  first.write("above/CTestTestfile.cmake",
              "subdirs([[" + first.binary() + "]] [[" + second.binary() + "]])\n");
  EXPECT_EQ(verdicts_of_ctest(first.ctest({"-R", "Tool|Second"}, {.cwd = first.source("above")})),
            (Verdicts{{"Tool.Runs", Status::passed}, {"Second", Status::failed}}));
}

TEST(Listing, IsInTheOrderOfTheSource) {
  SampleProject project = answer_sample();
  const std::string names =
      "Answer.IsRight\nOther.ShowsItsSurroundings\nOther.Skips\nOther.DISABLED_IsOff (disabled)\n"
      "Tool.Runs\nfirst/Answer.IsRight\nsecond/Answer.IsRight\n";
  EXPECT_EQ(project.assay({"list"}).out, names);
  EXPECT_THAT(project.assay({"list", "--json", "-R", "Off"}).out,
              HasSubstr(R"("module":"plain","kind":"unit")"));
}

TEST(Listing, SaysThatAnExecutableHasNoTest) {
  SampleProject project = answer_sample(R"(
    add_executable(empty tool.cpp)
    target_link_libraries(empty GTest::gtest)
    assay_discover_tests(empty))");
  EXPECT_THAT(project.ctest({"-R", "Tool"}).checked().err, HasSubstr("empty has no GoogleTest"));
  EXPECT_EQ(project.ctest({"-N"}).err, "");
}

TEST(Listing, ThatDoesNotEndWellIsAnError) {
  const std::map<std::string, std::string> causes = {
      {"crash", "SIGABRT"}, {"exit", "before its main"}, {"hang", "timeout: exceeded 100 ms"}};
  SampleProject project = answer_sample();
  for (const auto& [start, cause] : causes) {
    const std::string limit = start == "hang" ? "0.1" : "600";
    project.write("more.cmake", "assay_discover_tests(plain DISCOVERY_TIMEOUT " + limit +
                                    " ENVIRONMENT START=" + start + ")");
    const ToolRun run = start == "exit" ? project.assay({"run"}) : project.ctest();
    EXPECT_NE(run.status, 0);
    EXPECT_THAT(run.err, HasSubstr("cannot list the tests of plain"));
    EXPECT_THAT(run.err, HasSubstr(cause));
  }
}

}  // namespace
}  // namespace assay::samples
