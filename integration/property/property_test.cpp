#include <gmock/gmock.h>

#include <assay/snapshot.hpp>
#include <filesystem>

#include "assay/base/text.hpp"
#include "assay/system/environment.hpp"
#include "sample_project.hpp"

namespace {

using assay::detail::FailureKind;
using assay::detail::Outcome;
using assay::detail::Status;
using assay::samples::files_in;
using assay::samples::SampleProject;
using assay::samples::ToolRun;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

SampleProject shop() { return SampleProject::shared(files_in("integration/property/sample")); }

Outcome run_one(SampleProject& project, const std::string& name) {
  return project.assay({"run", "--json", "--seed", "7", "-R", name}).test(name);
}

/// What the bare binary prints for one test, less what changes when generation is tuned.
std::string report_of(SampleProject& project, const std::string& name) {
  const std::string out =
      project.run("shop", {"--gtest_filter=" + name}, {.env = {"ASSAY_SEED=7"}}).out;
  assay::redact(R"(Case \d+ failed, and was shrunk in \d+ steps?)",
                "Case [N] failed, and was shrunk in [N] steps");
  // Newer GoogleTests print a blank line after a failure.
  assay::redact(R"(\n\n(?=  note: |seed: |$))", "\n");
  const std::size_t start = out.find('\n', out.find("[ RUN")) + 1;
  return assay::detail::replace_all(out.substr(start, out.find("[  FAILED") - start),
                                    project.source("shop.cpp"), "shop.cpp");
}

TEST(PropertyReport, ShowsTheMinimalInput) {
  auto project = shop();
  EXPECT_SNAPSHOT_FILE(report_of(project, "Basket.IsAffordable"), "found.txt");
  EXPECT_SNAPSHOT_FILE(project.read("regressions/shop/basket-isaffordable"), "regression.txt");
  EXPECT_SNAPSHOT_FILE(report_of(project, "Basket.IsAffordable"), "replayed.txt");
}

TEST(PropertyReport, ListsTheStepsOfAHistory) {
  auto project = shop();
  EXPECT_SNAPSHOT_FILE(report_of(project, "Till.AgreesWithItsModel"));
}

TEST(PropertyReport, NamesATypeWithNoFiniteValue) {
  auto project = shop();
  EXPECT_SNAPSHOT_FILE(report_of(project, "Till.IsEndless"));
}

TEST(Properties, CtestShowsOneFailureWithItsInput) {
  auto project = shop();
  const ToolRun run = project.ctest({"--output-on-failure", "-R", "IsAffordable"});
  EXPECT_NE(run.status, 0) << run;
  EXPECT_THAT(run.text(), HasSubstr("shop.cpp:12: error: "));
  EXPECT_THAT(run.text(), HasSubstr(".price = 10000"));
  const Outcome outcome = project.outcome("Basket.IsAffordable");
  EXPECT_EQ(outcome.failures.size(), 1U);
  EXPECT_THAT(outcome.notes, ElementsAre("the total is 12000"));
}

TEST(Properties, CasesComeFromTheKeywordAndLabelsShowOnAPass) {
  auto project = shop();
  EXPECT_EQ(run_one(project, "Basket.Passes").property.value().labels.at("every case"), 300);
  EXPECT_THAT(project.run("shop", {"--gtest_filter=*.Passes"}).checked().out,
              HasSubstr("every case"));
  EXPECT_THAT(project.ctest({"-V", "-R", "Passes"}).checked().out, HasSubstr("every case"));
}

TEST(Properties, ASeedGivesTheSameCasesUnderEveryCaller) {
  auto project = shop();
  const auto with = [&](const std::string& log, const std::string& seed) {
    return assay::samples::Context{.env = {"LOG=" + project.source(log), "ASSAY_SEED=" + seed}};
  };
  project.run("shop", {"--gtest_filter=*.Passes"}, with("bare", "7")).checked();
  project.ctest({"-R", "Passes"}, with("ctest", "7")).checked();
  project.assay({"run", "-R", "Passes"}, with("run", "7")).checked();
  project.assay({"run", "-R", "Passes"}, with("other", "8")).checked();
  EXPECT_EQ(project.read("bare"), project.read("ctest"));
  EXPECT_EQ(project.read("bare"), project.read("run"));
  EXPECT_NE(project.read("bare"), project.read("other"));
}

TEST(Properties, TheBareBinaryEndsAtACrashWithItsInputAndTheCommandThatShrinksIt) {
  auto project = shop();
  const ToolRun run = project.run("shop", {"--gtest_filter=*.Crashes"});
  EXPECT_NE(run.status, 0) << run;
  EXPECT_THAT(run.out, testing::ContainsRegex("price = [0-9]+\n"));
  const std::size_t at = run.out.find("ASSAY_SEED=");
  ASSERT_NE(at, std::string::npos) << run;
  const ToolRun finished =
      assay::samples::run_tool({"sh", "-c", run.out.substr(at, run.out.find('\n', at) - at)});
  EXPECT_EQ(finished.status, 1) << finished;
  EXPECT_THAT(finished.out, testing::AllOf(HasSubstr("price = 100\n"), HasSubstr("crash_on")));
}

TEST(Properties, AFixtureThatFailsItsSetUpIsTornDownAndRunsNoBody) {
  const ToolRun run = shop().run("shop", {"--gtest_filter=*.NeverOpens"});
  EXPECT_EQ(run.status, 1) << run;
  EXPECT_THAT(run.out, HasSubstr("torn down"));
  EXPECT_THAT(run.out, Not(HasSubstr("the body ran")));
}

TEST(Properties, ACrashBesideAThreadIsShrunkUnderEachSupervisor) {
  auto project = shop();
  const auto expect_shrunk = [&](const ToolRun& run) {
    EXPECT_NE(run.status, 0) << run;
    EXPECT_THAT(run.text(), HasSubstr("price = 100\n"));
    EXPECT_THAT(run.text(), Not(HasSubstr("exited with")));
    EXPECT_TRUE(std::filesystem::remove(project.source("regressions/shop/radio-breaks")));
  };
  expect_shrunk(project.ctest({"--output-on-failure", "-R", "Radio"}));
  expect_shrunk(project.assay({"run", "-R", "Radio"}));
}

TEST(Properties, ATearDownSeesWhatTheCasesDidUnderEveryCaller) {
  auto project = shop();
  std::vector runs = {project.ctest({"--output-on-failure", "-R", "Stock"}),
                      project.assay({"run", "-R", "Stock"})};
#ifdef GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST  // Release 1.10 ignores a suite's tear-down.
  runs.push_back(project.run("shop", {"--gtest_filter=*.Passes:Stock.*"}));
#endif
  for (const ToolRun& run : runs) {
    EXPECT_NE(run.status, 0) << run;
    EXPECT_THAT(run.text(), testing::AllOf(HasSubstr("in the tear-down"), HasSubstr("is: 300")));
  }
}

TEST(Properties, TwoWithOneSlugShareNoRegression) {
  auto project = shop();
  const std::string file = "regressions/shop/slug-isshared";
  const auto names_both = testing::AllOf(HasSubstr("Slug.IsShared"), HasSubstr("SLUG.IsShared"),
                                         HasSubstr(file + ": "), HasSubstr("would share"));
  EXPECT_THAT(run_one(project, "Slug.IsShared").failures.at(0).message, names_both);
  EXPECT_FALSE(std::filesystem::exists(project.source(file)));
  EXPECT_EQ(run_one(project, "SLUG.IsShared").status, Status::passed);

  project.write(file, "5\n");
  EXPECT_THAT(run_one(project, "SLUG.IsShared").failures.at(0).message, names_both);
  EXPECT_THAT(project.run("shop", {"--gtest_filter=SLUG.*"}).out, names_both);
}

TEST(Properties, TakeTheLibrarysExpected) {
  auto project = shop();
  const Outcome value = run_one(project, "Expected.Value");
  if (value.status == Status::skipped) GTEST_SKIP() << "this compiler has no std::expected";
  EXPECT_THAT(value.property.value().input, ElementsAre("5"));
  EXPECT_THAT(run_one(project, "Expected.Error").property.value().input,
              ElementsAre(testing::MatchesRegex("std::unexpected.*true.*")));
}

TEST(Properties, UnderADebuggerTheFailingCaseRunsInTheDebuggedProcess) {
  if (!assay::detail::os::find_on_path("gdb")) GTEST_SKIP() << "needs gdb";
  auto project = shop();
  run_one(project, "Till.Crashes");
  const ToolRun run =
      assay::samples::run_tool({"gdb", "-nx", "-batch", "-ex", "run", "-ex", "backtrace", "--args",
                                project.executable("shop"), "--gtest_filter=*.Crashes"});
  EXPECT_THAT(run.text(), HasSubstr("received signal SIGABRT")) << run;
  EXPECT_THAT(run.text(), HasSubstr("crash_on"));
  EXPECT_THAT(run.text(), Not(HasSubstr("Detaching after")));
}

TEST(Properties, AMistakeIsOneShortCompileErrorInPlainWords) {
  auto project = shop();
  const std::map<std::string, std::string> mistakes = {
      {"PARAMETER", "Assay has no generator for a parameter of this property"},
      {"MEMBER", "member label has no generator"},
      {"MEMBER_GENERATOR", "the generator of member price must"},
      {"LEFT_OUT", "leaves out a member"},
      {"LEFT_OUT_OF_BASE", "leaves out a member"},
      {"ENUMERATOR", "teapot"},
      {"GENERATOR", ".generator must take an assay::Choices&"},
      {"DRAW", "Assay has no generator for this type"},
      {"RESULT", "The body of a property returns nothing"},
      {"TEST_RESULT", "The body of a test returns nothing"},
      {"SUBTEST_RESULT", "The body of a test returns nothing"}};
  for (const auto& [target, words] : mistakes) {
    const ToolRun run = project.build(target);
    const std::string text = run.text();
    EXPECT_NE(run.status, 0) << run;
    EXPECT_THAT(text, HasSubstr(words));
    EXPECT_EQ(text.find(" error: "), text.rfind(" error: ")) << run;
    // Clang adds three lines for each macro that the error came through.
    const bool is_clang = text.find("note: expanded from macro") != std::string::npos;
    EXPECT_LT(assay::detail::lines(text).size(), is_clang ? 60U : 45U) << run;
  }
}

class Sanitized : public testing::Test {
 protected:
  void SetUp() override {
#if defined(__SANITIZE_THREAD__)
    GTEST_SKIP() << "AddressSanitizer does not link beside ThreadSanitizer";
#endif
    project_.emplace(SampleProject::shared(files_in("integration/property/sanitized")));
  }

  std::optional<SampleProject> project_;
};

TEST_F(Sanitized, AHeapOverflowIsShrunkSavedReplayedFirstAndPassesOnceFixed) {
  const Outcome found = run_one(*project_, "Codec.Escapes");
  EXPECT_EQ(found.failures.at(0).kind, FailureKind::sanitizer);
  EXPECT_THAT(found.failures.at(0).message, HasSubstr("heap-buffer-overflow"));
  EXPECT_THAT(found.failures.at(0).file, testing::EndsWith("/codec.cpp"));
  EXPECT_THAT(found.property.value().input, ElementsAre(R"("\"\"")"));
  EXPECT_THAT(project_->read("regressions/codec/codec-escapes"),
              testing::EndsWith("\n2\n64\n64\n"));

  const Outcome replayed = run_one(*project_, "Codec.Escapes");
  EXPECT_EQ(replayed.status, Status::failed);
  EXPECT_EQ(replayed.property.value().cases, 0);
  EXPECT_EQ(replayed.property->input, found.property->input);

  project_->replace("codec.cpp", "size + 1", "2 * size");
  const Outcome fixed = run_one(*project_, "Codec.Escapes");
  EXPECT_EQ(fixed.status, Status::passed);
  EXPECT_EQ(fixed.property.value().regressions.size(), 1U);
}

TEST_F(Sanitized, UndefinedBehaviourFailsACaseThoughItCarriesOn) {
  const Outcome outcome = run_one(*project_, "Codec.Overflows");
  EXPECT_THAT(outcome.failures.at(0).message, HasSubstr("signed integer overflow"));
  EXPECT_THAT(outcome.failures.at(0).file, testing::EndsWith("/codec_property.cpp"));
  EXPECT_THAT(outcome.property.value().input, ElementsAre("8"));
}

TEST_F(Sanitized, ASkipDoesNotHideWhatEarlierCasesLeaked) {
  const std::string name = "Codec.SkipsAfterLeaking";
  EXPECT_EQ(run_one(*project_, name).failures.at(0).kind, FailureKind::sanitizer);
  EXPECT_NE(project_->ctest({"-R", name}).status, 0);
  EXPECT_NE(project_->run("codec", {"--gtest_filter=" + name}).status, 0);
}

TEST_F(Sanitized, ALeakIsTracedToItsCaseAndShrunk) {
  const Outcome outcome = run_one(*project_, "Codec.Leaks");
  EXPECT_THAT(outcome.failures.at(0).message, HasSubstr("leaked"));
  EXPECT_THAT(outcome.property.value().input, ElementsAre("5"));
}

}  // namespace
