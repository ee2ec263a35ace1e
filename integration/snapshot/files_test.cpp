// Snapshot files through `update`, `prune` and their targets.
#include <gmock/gmock.h>

#include <csignal>

#include "assay/program/process.hpp"
#include "assay/snapshot.hpp"
#include "assay/system/files.hpp"
#include "sample.hpp"
#include "toolchain.hpp"

namespace assay::samples {
namespace {

namespace os = detail::os;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr const char* large_snapshot = "snapshots/files/page-large-1.snap";
constexpr const char* ends_snapshot = "snapshots/files/page-ends-1.snap";

struct SnapshotFiles : testing::Test {
  ToolRun update(const std::string& tests, const Arguments& env = {}) {
    return project.assay({"update", "-R", tests}, {.env = env});
  }
  /// Runs the tests, and gives the file that holds their report.
  std::string saved_report(const std::string& tests, const Arguments& env = {}) {
    project.write("report.json", project.assay({"run", "--json", "-R", tests}, {.env = env}).out);
    return project.source("report.json");
  }

  SampleProject project = snapshot_sample();
};

TEST_F(SnapshotFiles, ARunWritesNoneAndOneUpdateWritesAll) {
  const ToolRun first = project.ctest({"-R", "Page.Renders", "--output-on-failure"});
  EXPECT_NE(first.status, 0);
  EXPECT_THAT(first.text(), HasSubstr("files.cpp:22: error: snapshot snapshots/files/page-re"));
  EXPECT_FALSE(project.exists("snapshots"));

  const std::string listed = update("Page").checked().out;
  EXPECT_SNAPSHOT(listed.substr(listed.find("created")), R"(
      created snapshots/files/page-ends-1.snap
      created snapshots/files/page-large-1.snap
      created snapshots/files/page-renders-1.snap
      created snapshots/files/page-renders-2.snap
      created snapshots/files/page-renders/logo.png
      created snapshots/files/page-rows.0-twice-1.snap
      created snapshots/files/page-rows.1-twice-1.snap
      7 changes written

      )");
  EXPECT_EQ(project.read(page_snapshot), "title\nhello world\n");
  EXPECT_EQ(project.read("snapshots/files/page-renders/logo.png"), std::string("\0\xff\r", 3));
  EXPECT_EQ(project.read("snapshots/files/page-rows.1-twice-1.snap"), "16");
  EXPECT_SNAPSHOT(project.read("snapshots/files/page-renders-2.snap"), R"(
      Item{
        .name = "hat",
        .sizes = { 1, 2 },
      }
      )");
  project.ctest({"-R", "Page"}).checked();
  project.run("files", {"--gtest_filter=Page.*"}).checked();

  const auto stamp = os::stamp_of(project.source(page_snapshot));
  EXPECT_THAT(update("Page").checked().out, HasSubstr("0 changes written"));
  EXPECT_EQ(os::stamp_of(project.source(page_snapshot)), stamp);
}

TEST_F(SnapshotFiles, GitLeavesTheirLineEndsAlone) {
  update("Renders").checked();
  const Context in_sources = {.cwd = project.source()};
  run_tool({"git", "init", "-q"}, in_sources).checked();
  EXPECT_THAT(run_tool({"git", "check-attr", "text", page_snapshot}, in_sources).out,
              HasSubstr("text: unset"));
}

TEST_F(SnapshotFiles, EveryRetryUsesTheSameFileAndFails) {
  update("Renders").checked();
  const ToolRun run =
      project.assay({"run", "--json", "-R", "Renders", "--retries", "2"}, {.env = {"WORD=bye"}});
  detail::Outcome outcome = run.test("Page.Renders");
  EXPECT_EQ(outcome.status, detail::Status::failed);
  EXPECT_THAT(outcome.failures.at(0).diff, HasSubstr("-hello world\n+bye world\n"));
  ASSERT_EQ(outcome.attempts.size(), 2U);
  for (const detail::Outcome& attempt : {outcome, outcome.attempts[0], outcome.attempts[1]}) {
    EXPECT_EQ(attempt.snapshots.at(0).path, page_snapshot);
  }
}

TEST_F(SnapshotFiles, ATestThatCrashedOrFailedOtherwiseUpdatesNothing) {
  for (const char* end : {"END=crash", "END=fail", "END=fail at exit"}) {
    const ToolRun run = project.build("update-snapshots", {.env = {end}});
    EXPECT_NE(run.status, 0) << run;
    EXPECT_THAT(run.text(), HasSubstr("1 test failed for other reasons"));
    EXPECT_THAT(run.text(),
                AllOf(HasSubstr("page-ends-1.snap is missing"), Not(HasSubstr("To store"))));
    EXPECT_FALSE(project.exists(ends_snapshot));
    EXPECT_TRUE(project.exists(page_snapshot));
  }
}

TEST_F(SnapshotFiles, AnUpdateOfNoTestIsAWrongCall) { EXPECT_EQ(update("NoSuchTest").status, 2); }

TEST_F(SnapshotFiles, APropertyKeepsNone) {
  const ToolRun run = update("Any.Number", {"PROPERTY=1"});
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.out, HasSubstr("a property keeps no snapshots"));
  EXPECT_FALSE(project.exists("snapshots"));
}

TEST_F(SnapshotFiles, ATypeWithNoPrinterDoesNotCompile) {
  EXPECT_THAT(project.build("unprintable").text(), HasSubstr("Assay cannot print this type"));
}

TEST_F(SnapshotFiles, ASavedReportGivesItsSnapshotsAndRegressions) {
  const std::string report = saved_report("Renders|Any", {"WORD=saved", "PROPERTY=fails"});
  project.remove("regressions");
  EXPECT_THAT(project.assay({"update", report}).out, HasSubstr("saved   regressions/files/any-"));
  EXPECT_EQ(project.read(page_snapshot), "title\nsaved world\n");
  EXPECT_TRUE(project.exists("regressions/files/any-number"));
}

// A limit on file size stops the write midway: by a signal, or like a full disk if that is ignored.
TEST_F(SnapshotFiles, AKillOrAFullDiskLeavesTheOldFileWhole) {
  update("Large").checked();
  const std::string before = project.read(large_snapshot);
  const std::string report = saved_report("Large", {"WORD=x"});
  const auto update_in = [&](const std::string& shell) {
    return run_tool({"sh", "-c", shell + R"(; ulimit -c 0; ulimit -f 100; exec "$@")", "sh",
                     toolchain().assay, "update", "-B", project.binary(), report});
  };
  EXPECT_EQ(update_in(":").status, 128 + SIGXFSZ);
  const ToolRun full = update_in("trap '' XFSZ");
  EXPECT_EQ(full.status, 1);
  EXPECT_THAT(full.out, HasSubstr("cannot write " + project.source(large_snapshot)));
  EXPECT_TRUE(project.read(large_snapshot) == before);
  EXPECT_EQ(files_in(project.source("snapshots/files")).size(), 1U);
}

TEST_F(SnapshotFiles, TwoUpdatesAtOnceDoNoHarm) {
  const Command command = tool_command(
      {toolchain().assay, "update", "-B", project.binary(), "--no-build", "-R", "Page|Good"});
  Process first = start_on_path(command);
  Process second = start_on_path(command);
  first.wait({});
  second.wait({});
  project.assay({"run", "-R", "Page|Good"}).checked();
}

TEST_F(SnapshotFiles, PruneListsAndDeletesOnlyWhenTold) {
  update("Page|lone").checked();
  for (const char* name : {"snapshots/files/gone-1.snap", "snapshots/other/a-1.snap"}) {
    project.write(name, "");
  }
  project.write("snapshots/files/inner-1.snap", "ran");
  project.write("regressions/files/gone", "1\n");
  const ToolRun listed = project.build("prune-snapshots").checked();
  EXPECT_THAT(listed.out, AllOf(HasSubstr("unused  snapshots/files/gone-1.snap"),
                                HasSubstr("unused  regressions/files/gone"),
                                HasSubstr("kept    snapshots/other"), Not(HasSubstr("page-"))));
  EXPECT_TRUE(project.exists("snapshots/files/gone-1.snap"));

  Files expected = files_in(project.source());
  expected.erase("snapshots/files/gone-1.snap");
  project.assay({"prune", "--delete"}).checked();
  EXPECT_TRUE(files_in(project.source()) == expected);
}

TEST_F(SnapshotFiles, PruneSparesWhatIsSwitchedOffOrCheckedInADeathTest) {
  update("Page|lone").checked();
  project.write("snapshots/files/inner-1.snap", "ran");
  for (const char* name : {"spared-off-1.snap", "spared-slowly-1.snap", "spared-dies/last.txt",
                           "few-never-runs-0-1.snap"}) {
    project.write(std::string("snapshots/spared/") + name, "kept");
  }
  const Files before = files_in(project.source());
  project.write("snapshots/spared/spared-gone-1.snap", "");
  EXPECT_THAT(project.assay({"prune", "--delete"}).checked().out,
              HasSubstr("kept    snapshots/spared/spared-slowly-1.snap"));
  EXPECT_TRUE(files_in(project.source()) == before);
}

TEST_F(SnapshotFiles, PruneSparesATestThatWasFilteredOutSkippedOrCrashed) {
  update("Page|lone").checked();
  const Files before = files_in(project.source());
  project.assay({"run", "--run", "Page/Rows/0"}).checked();
  project.assay({"prune", "--delete", "-R", "Renders"}).checked();
  project.assay({"prune", "--delete", "--run", "Page/Rows/0"}).checked();
  for (const char* end : {"END=skip", "END=crash first"}) {
    EXPECT_THAT(project.assay({"prune", "--delete"}, {.env = {end}}).out, HasSubstr("kept 1 file"));
  }
  EXPECT_TRUE(files_in(project.source()) == before);
}

}  // namespace
}  // namespace assay::samples
