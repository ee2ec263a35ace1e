// `assay review`, through a real pseudo-terminal.
#include <fcntl.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

#include "assay/system/process.hpp"
#include "sample.hpp"
#include "toolchain.hpp"

namespace assay::samples {
namespace {

namespace os = detail::os;
using testing::HasSubstr;
using testing::Not;

class Review {
 public:
  Review(const SampleProject& project, const std::string& tests)
      : Review({toolchain().assay, "review", "-B", project.binary(), "-R", tests}) {}

  explicit Review(const Arguments& command) : keyboard_(posix_openpt(O_RDWR | O_NOCTTY)) {
    if (!keyboard_ || unlockpt(keyboard_.get()) != 0) os::throw_errno("open a terminal");
    const os::Descriptor terminal(open(ptsname(keyboard_.get()), O_RDWR | O_NOCTTY | O_CLOEXEC));
    child_.emplace(os::spawn({.arguments = command,
                              .environment = {"TERM=xterm", "NO_COLOR", "WORD=never run again"},
                              .input = terminal.get(),
                              .output = terminal.get(),
                              .errors = terminal.get()}));
  }

  /// What is shown up to the next question, or to the end.
  std::string screen() {
    std::string shown;
    std::array<char, 4096> buffer{};
    while (!shown.ends_with("[q]uit? ")) {
      const ssize_t count = read(keyboard_.get(), buffer.data(), buffer.size());
      if (count <= 0) break;
      shown.append(buffer.data(), static_cast<std::size_t>(count));
    }
    return shown;
  }

  std::string press(std::string_view keys) {
    os::write_all(keyboard_.get(), keys);
    return screen();
  }

  int status() { return child_.value().wait().code; }

 private:
  os::Descriptor keyboard_;
  std::optional<os::Child> child_;
};

TEST(SnapshotReview, ShowsAColouredDiffOfTheLastRun) {
  SampleProject project = snapshot_sample();
  project.assay({"update", "-R", "Renders"}).checked();
  project.ctest({"-R", "Renders"}, {.env = {"WORD=bye"}});
  Review review(project, "Renders");
  const std::string shown = review.screen();
  EXPECT_THAT(shown, HasSubstr(page_snapshot));
  EXPECT_THAT(shown, HasSubstr(" title\r\n\x1b[31m-\x1b[0m\x1b[1;7;31mhello\x1b[0m\x1b[31m world"));
  EXPECT_THAT(review.press("x\na"), HasSubstr("1 accepted, 0 rejected, 0 skipped"));
  EXPECT_EQ(review.status(), 0);
  EXPECT_EQ(project.read(page_snapshot), "title\nbye world\n");
}

TEST(SnapshotReview, OffersAgainOnlyWhatWasSkipped) {
  SampleProject project = snapshot_sample();
  project.assay({"run", "-R", "Good"});
  Review first(project, "Good");
  EXPECT_THAT(first.screen(), HasSubstr("inline.cpp:10"));
  first.press("a");
  first.press("r");
  first.press("s");
  EXPECT_THAT(first.press("q"), HasSubstr("1 accepted, 1 rejected, 8 skipped"));
  EXPECT_THAT(project.read("inline.cpp"), HasSubstr("      one\n      two\n"));

  Review second(project, "Good");
  EXPECT_THAT(second.screen(), HasSubstr("[1/8]"));
  second.press("a");
  EXPECT_THAT(second.press("\x04"), HasSubstr("1 accepted, 0 rejected, 7 skipped"));
  EXPECT_THAT(project.read("inline.cpp"), HasSubstr("EXPECT_SNAPSHOT(next(), \"1\"); "));
  EXPECT_THAT(project.read("inline.cpp"), HasSubstr("EXPECT_SNAPSHOT('a'),"));
}

TEST(SnapshotReview, RefusesCodeThatMovedWhileItWaited) {
  SampleProject project = snapshot_sample();
  project.assay({"run", "-R", "Good.Fills"});
  Review review(project, "Good.Fills");
  review.screen();
  const std::string moved = "\n" + project.read("inline.cpp");
  project.write("inline.cpp", moved);
  EXPECT_THAT(review.press("a"), HasSubstr("the source was edited since its test was built"));
  review.press("q");
  EXPECT_EQ(review.status(), 1);

  const ToolRun later = project.assay({"review", "-R", "Good.Fills"}, {.input = "a\n"});
  EXPECT_EQ(later.status, 1);
  EXPECT_THAT(later.out, HasSubstr("the source was edited since its test was built"));
  EXPECT_EQ(project.read("inline.cpp"), moved);
}

TEST(SnapshotReview, TheTargetReadsTheTerminal) {
  SampleProject project = snapshot_sample();
  project.assay({"run"});
  Review review({toolchain().cmake, "--build", project.binary(), "--target", "review-snapshots"});
  EXPECT_THAT(review.screen(), HasSubstr("lone-1.snap"));
  review.press("a");
  review.press("q");
  EXPECT_EQ(project.read("snapshots/files/lone-1.snap"), "trial");
}

TEST(SnapshotReview, NamesAFailedTestOnlyIfItLeavesSnapshotsOut) {
  SampleProject project = snapshot_sample();
  const auto review_after = [&](const std::string& end) {
    EXPECT_EQ(project.assay({"run", "-R", "Page.Ends"}, {.env = {end}}).status, 1);
    return project.assay({"review", "-R", "Page.Ends"}).checked().out;
  };
  EXPECT_EQ(review_after("END=crash first"), "Nothing to review\n");
  EXPECT_EQ(review_after("END=crash"),
            "Page.Ends failed for another reason, so its snapshots are left out\n"
            "Nothing to review\n");
}

TEST(SnapshotReview, ReadsLinesFromAPipeAndASavedReport) {
  SampleProject project = snapshot_sample();
  project.write("report.json", project.assay({"run", "--json", "-R", "Rows"}).out);
  const ToolRun run = project.assay({"review", "--from", project.source("report.json")},
                                    {.input = "what\nskip\r\naccept\n"});
  EXPECT_THAT(run.checked().out, Not(HasSubstr("\x1b")));
  EXPECT_FALSE(project.exists("snapshots/files/page-rows.0-twice-1.snap"));
  EXPECT_TRUE(project.exists("snapshots/files/page-rows.1-twice-1.snap"));
}

}  // namespace
}  // namespace assay::samples
