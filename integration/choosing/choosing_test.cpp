// Finding the build, presets, bare words, and how much a selection builds.
#include <gmock/gmock.h>

#include "assay/base/text.hpp"
#include "assay/system/files.hpp"
#include "assay/system/folder.hpp"
#include "initial_cache.hpp"
#include "sample_project.hpp"
#include "toolchain.hpp"

namespace assay::samples {
namespace {

namespace os = detail::os;
using testing::HasSubstr;
using testing::Not;

class Choosing : public testing::Test {
 protected:
  /// Only a list of all the tests tells which names two executables share.
  Choosing() { project.assay({"list"}).checked(); }

  ToolRun from(const std::string& folder, Arguments words, const Arguments& variables = {}) const {
    words.insert(words.begin(), toolchain().assay);
    return run_tool(words, {.env = variables, .cwd = project.source(folder)});
  }

  /// On one line.
  std::string listed(Arguments words, const std::string& folder = {}) const {
    words.insert(words.begin(), "list");
    const ToolRun run = from(folder, words);
    return run.status == 0 ? detail::replace_all(detail::trim(run.out), "\n", " ") : run.text();
  }

  SampleProject project = SampleProject::shared(files_in("integration/choosing/sample"));
};

TEST_F(Choosing, FindsTheBuildFromAnyFolderOfTheSourcesOrTheBuild) {
  project.write("docs/deep é/notes.txt", "");
  for (const char* folder : {"", "tests", "docs/deep é", "../build/CMakeFiles"})
    EXPECT_EQ(listed({"Parser"}, folder), "Parser.ReadsLists") << folder;
  const ToolRun elsewhere = run_tool({toolchain().assay, "list"}, {.cwd = "/"});
  EXPECT_EQ(elsewhere.status, 2);
  EXPECT_THAT(elsewhere.err, HasSubstr("is not a build folder"));
}

TEST_F(Choosing, AWordIsPartOfANameAFileOrALine) {
  EXPECT_EQ(listed({"Reads"}), "Lexer.ReadsWords Lexer.ReadsNumbers Parser.ReadsLists");
  EXPECT_EQ(listed({"Reads", "-E", "Lexer"}), "Parser.ReadsLists");
  for (const char* file : {"tests/parser_test.cpp", "parser_test.cpp", "parser_te"})
    EXPECT_EQ(listed({file}), "Parser.ReadsLists parser:Both.Have") << file;
  for (const char* line : {"lexer_test.cpp:5", "./lexer_test.cpp:9", "lexer_test.cpp:8:3:"})
    EXPECT_EQ(listed({line}, "tests"), "Lexer.ReadsWords") << line;
  EXPECT_EQ(listed({"Parser", "tests/lexer_test.cpp:11"}), "Lexer.ReadsNumbers Parser.ReadsLists");
  EXPECT_EQ(listed({"tests/"}), listed({}));
}

TEST_F(Choosing, AWordThatFitsNoTestIsAnErrorEvenBesideOneThatDoes) {
  for (const std::string word : {"Parsre", "tests/lexer_test.cpp:2", "missing_test.cpp"}) {
    const ToolRun run = from("", {"run", "Lexer", word});
    EXPECT_EQ(run.status, 2) << run;
    EXPECT_THAT(run.err, HasSubstr("'" + word + "'"));
  }
}

TEST_F(Choosing, ATargetALabelOrAFileBuildsOnlyWhatItNeeds) {
  project.write("tests/parser_test.cpp", "#error not wanted\n");
  project.append("CMakeLists.txt", "add_test(NAME plain COMMAND false)\n");
  for (const Arguments& words : std::vector<Arguments>{{"run", "--suite", "lexer"},
                                                       {"run", "-L", "front"},
                                                       {"run", "--exclude-label", "back|ctest"},
                                                       {"run", "tests/lexer_test.cpp"},
                                                       {"run", "lexer_test.cpp:11"}}) {
    const ToolRun run = from("", words);
    EXPECT_EQ(run.status, 0) << run;
  }
  EXPECT_THAT(from("", {"run", "Lexer"}).err, HasSubstr("the build failed"));
}

TEST_F(Choosing, ALabelFindsATargetAndAPlainTestThatWereJustGivenIt) {
  project.replace("CMakeLists.txt", "LABELS back", "LABELS back fresh");
  EXPECT_EQ(listed({"-L", "fresh"}), "Parser.ReadsLists parser:Both.Have");
  project.append("CMakeLists.txt",
                 "add_test(NAME plain COMMAND false)\n"
                 "set_tests_properties(plain PROPERTIES LABELS fresh)\n");
  EXPECT_EQ(listed({"-L", "fresh"}), "Parser.ReadsLists parser:Both.Have plain");
}

TEST_F(Choosing, ANameFindsATestThatWasJustWrittenInAnotherExecutable) {
  project.append("tests/parser_test.cpp", "TEST(Lexer, IsNew) { FAIL(); }\n");
  const ToolRun run = from("tests", {"run", "--json", "Lexer"});
  EXPECT_EQ(run.test("Lexer.IsNew").status, detail::Status::failed) << run;
}

constexpr const char* base_presets = R"({"version": 3,
  "configurePresets": [
    {"name": "base", "hidden": true, "binaryDir": "${sourceDir}/out é/build/${presetName}",
     "environment": {"SAMPLE_HALF": "half", "SAMPLE_GIVEN": "of configure"}},
    {"name": "dev", "inherits": "base", "cacheVariables": {"SAMPLE_FLAVOUR": "plain"}},
    {"name": "never", "inherits": "base", "condition": false}],
  "testPresets": [
    {"name": "front", "configurePreset": "dev",
     "environment": {"SAMPLE_GIVEN": "$env{SAMPLE_HALF} ${presetName} $penv{SAMPLE_OUTER}"},
     "filter": {"include": {"label": "front"}, "exclude": {"name": "Have"}}},
    {"name": "second", "configurePreset": "dev",
     "filter": {"include": {"index": {"start": 2, "end": 2, "stride": 1}}}}]})";

TEST_F(Choosing, APresetIsConfiguredAndItsEnvironmentAndFiltersHold) {
  project.write("CMakePresets.json", base_presets);
  project.write("CMakeUserPresets.json", R"({"version": 3, "testPresets": [
    {"name": "words", "inherits": ["front"], "filter": {"include": {"name": "Words"}},
     "execution": {"jobs": 3}}]})");
  const std::string build = project.source("out é/build/dev");
  os::make_folders(build);
  project.replace("CMakeLists.txt", "project(",
                  "include(\"" + write_initial_cache(build, {}) + "\")\nproject(");
  const Arguments tools = {"CMAKE_GENERATOR=" + toolchain().generator,
                           "PATH=" + os::parent_path(toolchain().cmake) + ":" + std::getenv("PATH"),
                           "SAMPLE_OUTER=outer"};
  const auto run = [&](const Arguments& words, const std::string& wanted) {
    Arguments variables = tools;
    variables.push_back("SAMPLE_WANTED=" + wanted);
    return from("tests", words, variables);
  };

  ToolRun last = run({"run", "--preset", "front"}, "half front outer");
  EXPECT_THAT(last.out, HasSubstr("2 passed, 0 failed")) << last;
  EXPECT_THAT(last.err, HasSubstr("configuring the preset dev"));
  EXPECT_THAT(last.err, Not(HasSubstr("parser_test")));

  last = run({"run", "--preset", "words"}, "other");
  EXPECT_THAT(last.out, HasSubstr("Running 1 test with 3 jobs")) << last;
  EXPECT_THAT(last.out, HasSubstr("half words outer"));
  EXPECT_THAT(last.out, HasSubstr("--preset words -R"));
  EXPECT_THAT(last.err, Not(HasSubstr("configuring")));

  project.replace("CMakePresets.json", "plain", "sweet");
  last = run({"run", "--preset", "dev"}, "of configure");
  EXPECT_THAT(last.out, HasSubstr("5 passed, 0 failed")) << last;
  EXPECT_THAT(os::read_file(build + "/CMakeCache.txt"), HasSubstr("=sweet"));

  EXPECT_THAT(from("tests", {"list"}).err, HasSubstr(build + ", the last used of 2 builds"));
}

TEST_F(Choosing, APresetsIndexIsOfTheGivenBuild) {
  project.write("CMakePresets.json", base_presets);
  EXPECT_EQ(listed({"--preset", "second", "-B", project.binary(), "--no-build"}),
            "Lexer.ReadsNumbers");
}

TEST_F(Choosing, AWrongPresetIsAWrongCall) {
  project.write("CMakePresets.json", base_presets);
  for (const char* name : {"base", "never", "typo"}) {
    const ToolRun run = from("tests", {"run", "--preset", name});
    EXPECT_EQ(run.status, 2);
    EXPECT_THAT(run.err, HasSubstr("only dev, front, second"));
  }
  project.write("CMakePresets.json", "{");
  EXPECT_THAT(from("", {"run", "--preset", "dev"}).err, HasSubstr("cannot read the presets"));
  EXPECT_EQ(listed({"Parser"}), "Parser.ReadsLists");
}

}  // namespace
}  // namespace assay::samples
