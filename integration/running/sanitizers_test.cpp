// A sanitizer's report fails the test in which it happened. In the sample, a test's name says what
// it does wrong, or has "IsSound".
#include "callers.hpp"

namespace assay::samples {
namespace {

using testing::HasSubstr;

class Reports : public testing::Test {
 protected:
  void SetUp() override {
    if (toolchain().flags.find("-fsanitize") != std::string::npos) {
      GTEST_SKIP() << "the sample chooses its own sanitizers";
    }
    project_.emplace(listed_sample("integration/running/reported"));
  }

  void expect_each_verdict(Caller caller);

  std::optional<SampleProject> project_;
};

std::string sanitizers_words(const Outcome& outcome) {
  std::string words;
  for (const detail::Failure& failure : outcome.failures) {
    if (failure.kind == FailureKind::sanitizer) words += failure.message + "\n";
  }
  for (const Outcome& child : outcome.children) words += sanitizers_words(child);
  return words;
}

const char* error_named_in(std::string_view name) {
  const auto has = [&](const char* word) { return name.find(word) != std::string_view::npos; };
  return has("IsSound")    ? nullptr
         : has("Overruns") ? "heap-buffer-overflow"
         : has("Leaks")    ? "leaked"
         : has("Races")    ? "data race"
                           : "UndefinedBehaviorSanitizer";
}

void Reports::expect_each_verdict(Caller caller) {
  const ToolRun report = run_with(caller, *project_, ".", {.env = {"ASSAY_SEED=1"}}).report;
  EXPECT_GT(report.tests().size(), 40U);
  for (const Outcome& test : report.tests()) {
    const char* error = error_named_in(test.name);
    SCOPED_TRACE(test.name + "\n" + test.output + first_message(test));
    EXPECT_EQ(test.status, error != nullptr ? Status::failed : Status::passed);
    EXPECT_THAT(sanitizers_words(test), HasSubstr(error != nullptr ? error : ""));
  }

  EXPECT_THAT(report.test("plain.Program.Overruns").output, HasSubstr("WRITE of size 1"));
  EXPECT_EQ(report.test("address.Memory.Overruns").failures.size(), 1U);
  EXPECT_THAT(report.test("address.Memory.Overruns").failures.at(0).file, HasSubstr("errors.cpp"));
  EXPECT_EQ(report.test("address.Own.Overflows").failures.size(), 1U);
  for (const char* name : {"address.Own.OverflowsInASubtest", "undefined.Own.OverflowsInARow"}) {
    const Outcome test = report.test(name);
    EXPECT_EQ(test.children.at(0).status, Status::passed) << name;
    EXPECT_EQ(test.children.at(1).status, Status::failed) << name;
    EXPECT_THAT(test.failures, testing::IsEmpty()) << name;
  }
  for (const char* name :
       {"plain.Program.OverflowsInACase", "address.Own.Property",
        "address.Overflowed.BeforeAnotherError", "hooked.Own.Property", "library.Own.Property"}) {
    EXPECT_THAT(report.test(name).property.value().input, testing::ElementsAre("5")) << name;
  }
  EXPECT_THAT(report.test("hooked.Own.Overflows").output, HasSubstr("the user's hook"));
  // Clang's runtime is in the executable, and never calls a shared library's hook.
  if (toolchain().compiler.find("clang") == std::string::npos) {
    EXPECT_THAT(report.test("library.Own.Overflows").output, HasSubstr("the user's hook"));
  }
  EXPECT_THAT(detail::os::list_folder(project_->binary(".assay/sanitizer-logs")),
              testing::IsEmpty());
}

TEST_F(Reports, FailTheirOwnTestUnderCtest) { expect_each_verdict(Caller::ctest); }
TEST_F(Reports, FailTheirOwnTestUnderAssayRun) { expect_each_verdict(Caller::assay); }

TEST_F(Reports, FailTheirOwnTestInTheBareBinary) {
  for (const auto& [program, test] : {std::pair{"undefined", "Own.Overflows"},
                                      {"address", "Own.OverflowsInAFork"},
                                      {"address", "Own.OverflowsInARow"},
                                      {"address", "Overflowed.Already"},
                                      {"plain", "Program.OverflowsBesideAddress"}}) {
    const ToolRun run = project_->run(
        program, {std::string("--gtest_filter=Own.IsSound:Death.OverflowIs*:") + test},
        {.env = {"GTEST_BRIEF=0"}});
    EXPECT_EQ(run.status, 1) << run;
    EXPECT_THAT(run.out, HasSubstr(std::string("[  FAILED  ] ") + test));
    EXPECT_THAT(run.out, HasSubstr("[       OK ] Own.IsSound"));
  }
}

TEST_F(Reports, OfAStaticInitialiserFailEveryTest) {
  const ToolRun run =
      project_->assay({"run", "--json", "-j1", "-R", "^(address|undefined).*IsSound"},
                      {.env = {"ERROR_AT_START=overflow"}});
  EXPECT_THAT(run.tests(), testing::SizeIs(5));
  for (const Outcome& test : run.tests()) {
    EXPECT_THAT(sanitizers_words(test), HasSubstr("signed integer overflow")) << test.name;
  }
}

TEST_F(Reports, GiveWayToTheUsersOptions) {
  // They name programs, since a function's name is known only where a symbolizer is installed.
  project_->write("suppressions", "leak:/leak_tool$\nleak:/address$\n");
  const auto verdicts_with = [&](const std::string& pattern, const Arguments& options) {
    return verdicts_of(run_with(Caller::assay, *project_, pattern, {.env = options}).report);
  };
  const auto all_pass =
      testing::AllOf(testing::SizeIs(2), testing::Each(testing::Pair(testing::_, Status::passed)));
  EXPECT_THAT(
      verdicts_with("Leaks", {"LSAN_OPTIONS=suppressions=" + project_->source("suppressions")}),
      all_pass);
  EXPECT_THAT(verdicts_with("Races", {"TSAN_OPTIONS=exitcode=0"}), all_pass);

  // The test's own process is still heard, and a program is not.
  const std::string log = project_->source("logs/asan");
  project_->write("logs/kept", "");
  EXPECT_EQ(verdicts_with("Overruns$", {"ASAN_OPTIONS=log_path=" + log}),
            (Verdicts{{"address.Memory.Overruns", Status::failed},
                      {"plain.Program.Overruns", Status::passed}}));
  EXPECT_THAT(detail::os::list_folder(project_->source("logs")), testing::SizeIs(3));
}

}  // namespace
}  // namespace assay::samples
