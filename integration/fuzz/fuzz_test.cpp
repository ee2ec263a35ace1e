#include "assay/system/files.hpp"
#include "assay/system/folder.hpp"
#include "fuzz_sample.hpp"
#include "toolchain.hpp"

namespace assay::samples {
namespace {

using detail::FailureKind;
using detail::Outcome;
using detail::Status;
using testing::AllOf;
using testing::HasSubstr;
using testing::UnorderedElementsAre;
namespace os = detail::os;

std::string message_of(const Outcome& outcome, FailureKind kind) {
  const auto found = std::ranges::find(outcome.failures, kind, &detail::Failure::kind);
  return found != outcome.failures.end() ? found->message : "";
}

TEST(Fuzz, ShrinksAndSavesEachDistinctFailure) {
  auto project = fuzz_sample();
  const ToolRun run = fuzz_until(project, "Codec.Decodes", 4);
  EXPECT_EQ(run.status, 1) << run;
  const Outcome outcome = run.test("Codec.Decodes");
  EXPECT_THAT(kinds_in(outcome),
              UnorderedElementsAre(FailureKind::assertion, FailureKind::crash,
                                   FailureKind::exception, FailureKind::sanitizer))
      << run;
  EXPECT_THAT(message_of(outcome, FailureKind::assertion),
              AllOf(HasSubstr("text = \"wrong\"\n"), HasSubstr("It fails in your own build too.")));
  EXPECT_THAT(message_of(outcome, FailureKind::crash), HasSubstr("text = \"abort\"\n"));
  EXPECT_THAT(message_of(outcome, FailureKind::sanitizer),
              AllOf(HasSubstr("text = \"overrun\"\n"), HasSubstr("heap-buffer-overflow")));
  EXPECT_THAT(outcome.output, HasSubstr("allocated by"));
  EXPECT_EQ(os::list_folder(project.source("regressions/bugs")).size(), 4U);
  EXPECT_EQ(project.assay({"run", "-R", "Codec.Decodes"}).status, 1);

  const ToolRun again = fuzz(project, "Codec.Decodes", "0.3");
  EXPECT_EQ(again.test("Codec.Decodes").failures.size(), 4U) << again;
  EXPECT_EQ(os::list_folder(project.source("regressions/bugs")).size(), 4U);
}

TEST(Fuzz, SaysWhichSanitizerARegressionNeeds) {
  auto project = fuzz_sample();
  const Outcome outcome = fuzz_until(project, "Subtle.Overflows", 1).test("Subtle.Overflows");
  EXPECT_THAT(message_of(outcome, FailureKind::sanitizer),
              HasSubstr(".price = 1999999973, .is_urgent = false"));
  EXPECT_THAT(project.read("regressions/bugs/subtle-overflows"),
              HasSubstr("# needs: UndefinedBehaviorSanitizer\n"));
  if (toolchain().flags.find("-fsanitize") != std::string::npos) return;
  EXPECT_THAT(message_of(outcome, FailureKind::sanitizer),
              HasSubstr("It needs UndefinedBehaviorSanitizer"));
  EXPECT_THAT(outcome.rerun, HasSubstr(" fuzz -B "));
  EXPECT_THAT(project.assay({"run", "-R", "Subtle.Overflows"}).checked().out,
              HasSubstr("needs UndefinedBehaviorSanitizer, which this build lacks"));
}

TEST(Fuzz, FindsTheInputThatLeaks) {
  auto project = fuzz_sample();
  const ToolRun run = fuzz_until(project, "Subtle.Leaks", 1);
  EXPECT_THAT(message_of(run.test("Subtle.Leaks"), FailureKind::sanitizer),
              AllOf(HasSubstr("LeakSanitizer"), HasSubstr("n = 31337001\n")))
      << run;
}

TEST(Fuzz, GoesOnAfterAHang) {
  auto project = fuzz_sample();
  const ToolRun run = fuzz_until(project, "Runaway.Hangs", 2);
  EXPECT_THAT(message_of(run.test("Runaway.Hangs"), FailureKind::timeout),
              HasSubstr("n = 271828\n  m = 0\n"))
      << run;
  EXPECT_THAT(message_of(run.test("Runaway.Hangs"), FailureKind::assertion),
              HasSubstr("n = 0\n  m = 314159\n"));
}

TEST(Fuzz, GoesOnPastAReportThatManyCasesGet) {
  auto project = fuzz_sample();
  const ToolRun run = fuzz_until(project, "Subtle.HidesBehindAReport", 2);
  EXPECT_THAT(kinds_in(run.test("Subtle.HidesBehindAReport")),
              UnorderedElementsAre(FailureKind::sanitizer, FailureKind::assertion))
      << run;
}

TEST(Fuzz, GoesOnAfterACrashWhereItCannotFork) {
  auto project = fuzz_sample();
  const ToolRun run = fuzz_until(project, "Threaded.Crashes", 2);
  EXPECT_THAT(message_of(run.test("Threaded.Crashes"), FailureKind::crash),
              HasSubstr("n = 14142135\n"))
      << run;
  EXPECT_THAT(message_of(run.test("Threaded.Crashes"), FailureKind::assertion),
              HasSubstr("m = 17320508\n"));
}

TEST(Fuzz, TwoJobsSaveAFailureOnce) {
  auto project = fuzz_sample();
  const ToolRun run = project.assay({"fuzz", "--json", "-j", "2", "-R", "Seeded|Sound", "--time",
                                     "1", "--corpus", project.source("corpus")});
  EXPECT_EQ(run.test("Sound.Holds").status, Status::passed) << run;
  EXPECT_EQ(run.test("Seeded.Starts").failures.size(), 1U);
  EXPECT_THAT(os::list_folder(project.source("regressions/bugs")),
              testing::ElementsAre("seeded-starts"));
}

TEST(Fuzz, EndsACaseThatFillsMemory) {
  auto project = fuzz_sample();
  const ToolRun run = fuzz_until(project, "Runaway.FillsMemory", 1);
  EXPECT_THAT(message_of(run.test("Runaway.FillsMemory"), FailureKind::memory),
              AllOf(HasSubstr("over 200 MiB"), HasSubstr("n = 161803\n"),
                    HasSubstr("It fails in your own build too.")))
      << run;
}

TEST(Fuzz, UsesTheUsersCacheAndLeavesTheirBuildAlone) {
  auto project = fuzz_sample();
  const std::string library = project.binary("../output") +
                              (toolchain().is_multi_config() ? "/Debug" : "") + "/libcodec.so";
  const auto own_files = [&] {
    return std::vector{os::read_file(library), os::read_file(project.executable("bugs")),
                       os::read_file(project.binary("CMakeCache.txt"))};
  };
  const auto before = own_files();
  const ToolRun run = fuzz_until(project, "Codec.HasNoPassword", 1);
  EXPECT_THAT(run.test("Codec.HasNoPassword").property.value().input,
              testing::ElementsAre("\"open s\u00E9same ]=] @x@\""))
      << run;
  EXPECT_TRUE(own_files() == before);
  EXPECT_EQ(before[0].find("__sanitizer_cov"), std::string::npos);
}

TEST(Fuzz, KeepsACorpusAndSurvivesADamagedOne) {
  auto project = fuzz_sample();
  const std::string file = "corpus/bugs/sound-holds.corpus";
  project.write(file, "not a corpus");
  const ToolRun run =
      fuzz(project, "Sound|Plain|not_a_property", "0.5", {"--junit", project.source("report.xml")});
  EXPECT_EQ(run.status, 0) << run;
  ASSERT_EQ(run.tests().size(), 1U);
  EXPECT_THAT(run.tests()[0].property.value().notices,
              HasSubstr("Not all of the corpus could be read"));
  EXPECT_THAT(project.read(file), testing::StartsWith("# assay corpus, format 1\n"));
  EXPECT_EQ(project.read("corpus/bugs/" + os::list_folder(project.source("corpus/bugs")).at(1)),
            "not a corpus");
  EXPECT_THAT(project.read("report.xml"), HasSubstr("Holds"));

  project.write("corpus/bugs/subtle-overflows.corpus", "# assay corpus, format 1\n3999999945 1\n");
  EXPECT_THAT(
      fuzz(project, "Subtle.Overflows", "0.1").test("Subtle.Overflows").failures.at(0).message,
      HasSubstr("Case 1 failed"));
}

TEST(Fuzz, StartsFromSeedFiles) {
  auto project = fuzz_sample();
  EXPECT_EQ(fuzz(project, "Seeded", "0.2").test("Seeded.Starts").status, Status::failed);
  project.remove("regressions");
  project.write("seed files/one", "another");
  EXPECT_EQ(fuzz(project, "Seeded", "0.2").test("Seeded.Starts").status, Status::passed);
}

TEST(Fuzz, PassesNoPropertyThatHasNotHeld) {
  auto project = fuzz_sample();
  const ToolRun run = fuzz(project, "Unfit.[LASN]", "1");
  EXPECT_EQ(run.test("Unfit.NeverHolds").failures.size(), 1U) << run;
  EXPECT_THAT(run.test("Unfit.LacksItsSeeds").failures.at(0).message, HasSubstr("no such folder"));
  EXPECT_THAT(run.test("Unfit.AssumesTheImpossible").failures.at(0).message, HasSubstr("gave up"));
  EXPECT_EQ(run.test("Unfit.Skips").skip_reason, "not today") << run;
  EXPECT_THAT(
      fuzz_until(project, "Unfit.FailsOnce", 1).test("Unfit.FailsOnce").failures.at(0).message,
      HasSubstr("did not recur"));
  EXPECT_FALSE(project.exists("regressions/bugs/unfit-failsonce"));
}

TEST(Fuzz, AWrongCallExitsWith2) {
  auto project = fuzz_sample();
  const std::vector<std::pair<Arguments, const char*>> calls = {
      {{"fuzz", "--time", "0"}, "--time takes"},
      {{"fuzz", "--time", "soon"}, "'soon'"},
      {{"fuzz", "--sanitize", "thread"}, "--sanitize takes"},
      {{"fuzz", "--corpus", project.source("bugs.cpp")}, "--corpus takes a folder"},
      {{"fuzz", "-R", "Plain"}, "no property was selected"}};
  for (const auto& [arguments, cause] : calls) {
    const ToolRun run = project.assay(arguments);
    EXPECT_EQ(run.status, 2) << run;
    EXPECT_THAT(run.err, HasSubstr(cause));
  }
}

}  // namespace
}  // namespace assay::samples
