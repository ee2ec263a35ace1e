// Planning, writing and pruning, on real files.
#include <gmock/gmock.h>

#include <filesystem>

#include "assay/base/text.hpp"
#include "assay/snapshot.hpp"
#include "assay/snapshot/unused.hpp"
#include "assay/system/process.hpp"
#include "package.hpp"

namespace assay::detail {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr const char* snap = "snapshots/m/a-b-1.snap";
constexpr const char* two_calls = "EXPECT_SNAPSHOT(f());\nEXPECT_SNAPSHOT(g());\n";

struct Update : testing::Test, Package {};

TEST_F(Update, WritesTheValueAndNothingElse) {
  ran("A.B", {file(snap, "a\r\n\xff"), file("snapshots/m/a-b/empty", "")});
  EXPECT_EQ(update(), "");
  EXPECT_EQ(read(snap), "a\r\n\xff");
  EXPECT_EQ(read("snapshots/m/a-b/empty"), "");
  EXPECT_THAT(read("snapshots/.gitattributes").value_or(""), HasSubstr("\n* -text\n"));
  EXPECT_THAT(plan_update(tests).changes, IsEmpty());
}

TEST_F(Update, KeepsModesLinksAndTheUsersGitAttributes) {
  write("snapshots/.gitattributes", "mine");
  write("real", "old");
  fs::permissions(path("real"), fs::perms::owner_all);
  fs::create_directories(path("snapshots/m"));
  fs::create_symlink("../../real", path(snap));
  ran("A.B", {file(snap, "new")});
  EXPECT_EQ(update(), "");
  EXPECT_TRUE(fs::is_symlink(path(snap)));
  EXPECT_EQ(read("real"), "new");
  EXPECT_EQ(fs::status(path("real")).permissions(), fs::perms::owner_all);
  EXPECT_EQ(read("snapshots/.gitattributes"), "mine");
}

TEST_F(Update, AmongSourcesTellsGitOfTheSnapshotsAlone) {
  suite.snapshot_dir = suite.package_dir;
  ran("A.B", {file("m/a-b-1.snap", "new")});
  EXPECT_EQ(update(), "");
  EXPECT_FALSE(read(".gitattributes"));
  EXPECT_THAT(read("m/.gitattributes").value_or(""),
              testing::EndsWith("\n*.snap -text\n*-*/* -text\n"));
}

TEST_F(Update, TakesNothingFromATestThatFailedOtherwiseOrWasNotSelected) {
  ran("A.B", {file(snap, "a")}).failures.push_back({.kind = FailureKind::crash});
  ran("A.C", {file("snapshots/m/a-c-1.snap", "a")})
      .children.push_back({.failures = {{.kind = FailureKind::assertion}}});
  ran("A.D", {file("snapshots/m/a-d-1.snap", "a")}).status = Status::passed;
  ran("A.E", {file("snapshots/m/a-e-1.snap", "a")});
  tests.back().selected = false;
  EXPECT_THAT(plan_update(tests).changes, IsEmpty());
}

TEST_F(Update, TakesEveryAttemptIntoAccount) {
  write(snap, "old");
  Outcome& test = ran("A.B", {file(snap, "new")});
  test.attempts = {{.name = "A.B", .failures = {{.kind = FailureKind::crash}}}};
  EXPECT_FALSE(failed_only_in_snapshots(test));
  EXPECT_THAT(plan_update(tests).changes, IsEmpty());
  test.attempts = {{.name = "A.B", .status = Status::passed, .snapshots = {file(snap, "old")}}};
  EXPECT_THAT(update(), HasSubstr("two different values"));
  test.attempts = {{.name = "A.B", .snapshots = test.snapshots}};
  EXPECT_EQ(update(), "");
  EXPECT_EQ(read(snap), "new");
}

TEST_F(Update, RefusesAFileThatTwoTestsWouldShare) {
  ran("A.B", {file(snap, "same")});
  ran("A.b", {file(snap, "same")});
  tests.back().selected = false;
  EXPECT_SNAPSHOT(update(),
                  "[TMP]/package/snapshots/m/a-b-1.snap: error: not updated: the tests A.B and A.b "
                  "would share this file; rename one\n");
  EXPECT_FALSE(read(snap));
}

TEST_F(Update, RefusesTwoValuesForOneFile) {
  write(snap, "old");
  ran("A.B", {file(snap, "old"), file(snap, "new")});
  EXPECT_SNAPSHOT(
      update(),
      "[TMP]/package/snapshots/m/a-b-1.snap: error: not updated: it saw two different values, "
      "\"new\" in A.B and the stored one in A.B; give each a snapshot of its own\n");
  EXPECT_EQ(read(snap), "old");
}

TEST_F(Update, RefusesAFileThatChangedSinceTheRun) {
  ran("A.B", {file(snap, "new")});
  const UpdatePlan plan = plan_update(tests);
  write(snap, "by hand");
  EXPECT_THAT(apply_changes(plan.changes).refusals, ElementsAre(HasSubstr("has changed since")));
  EXPECT_SNAPSHOT(update(),
                  "[TMP]/package/snapshots/m/a-b-1.snap: error: not updated: the file has changed "
                  "since its test ran; run the test again\n");
  EXPECT_EQ(read(snap), "by hand");
}

TEST_F(Update, NamesAReadOnlyFileAndWritesTheOthers) {
  write(snap, "old");
  fs::permissions(path(snap), fs::perms::owner_read);
  ran("A.B", {file(snap, "new"), file("snapshots/m/a-b-2.snap", "new")});
  EXPECT_SNAPSHOT(update(),
                  "[TMP]/package/snapshots/m/a-b-1.snap: error: not updated: cannot write "
                  "[TMP]/package/snapshots/m/a-b-1.snap: Permission denied\n");
  EXPECT_EQ(read(snap), "old");
  EXPECT_EQ(read("snapshots/m/a-b-2.snap"), "new");
}

TEST_F(Update, WritesOnlyWhereATestKeepsItsFiles) {
  write("../outside.cpp", two_calls);
  write("build/made.cpp", two_calls);
  fs::create_symlink("../outside.cpp", path("link.cpp"));
  SnapshotRecord transcript = file("CMakeLists.txt", "x");
  transcript.form = SnapshotRecord::Form::transcript;
  ran("A.B", {file("snapshots/m/../../x", "x"), transcript, call("link.cpp", 1, "f()", "x"),
              call("build/made.cpp", 1, "f()", "x")})
      .property = {.regressions = {{"README", "1\n"}}};
  EXPECT_SNAPSHOT(update(), R"(
      [TMP]/package/README: error: not updated: its test keeps such files in [TMP]/package/regressions/m only
      [TMP]/package/CMakeLists.txt: error: not updated: it is not one of the TRANSCRIPTS of m
      [TMP]/package/x: error: not updated: its test keeps such files in [TMP]/package/snapshots/m only
      [TMP]/package/link.cpp: error: not updated: the source is outside the package [TMP]/package; edit it by hand
      [TMP]/package/build/made.cpp: error: not updated: the source is in the build folder; edit what it is made from

      )");
  EXPECT_EQ(read("../outside.cpp"), two_calls);
}

TEST_F(Update, RewritesADeclaredTranscript) {
  write("a.t", "old");
  suite.records.push_back({"transcript", path("a.t")});
  ran("a.t", {file("a.t", "new")}).snapshots[0].form = SnapshotRecord::Form::transcript;
  EXPECT_EQ(update(), "");
  EXPECT_EQ(read("a.t"), "new");
}

TEST_F(Update, SavesARegressionBesideADifferentOne) {
  write("regressions/m/a-c", "7\n");
  ran("A.B").property = {.regressions = {{"regressions/m/a-b", "1\n"}}};
  ran("A.C").property = {.regressions = {{"regressions/m/a-c"}, {"regressions/m/a-c", "2\n"}}};
  EXPECT_EQ(update(), "");
  EXPECT_EQ(read("regressions/m/a-b"), "1\n");
  EXPECT_EQ(read("regressions/m/a-c"), "7\n");
  EXPECT_EQ(read("regressions/m/a-c@" + hash_text("2\n")), "2\n");
  EXPECT_THAT(plan_update(tests).changes, IsEmpty());
}

TEST_F(Update, EqualValuesAreOneChangeAndDifferentOnesNone) {
  write("t.cpp", two_calls);
  ran("A.B", {call("t.cpp", 1, "f()", "foo"), call("t.cpp", 2, "g()", "foo")});
  ran("A.C", {call("t.cpp", 1, "f()", "foo"), call("t.cpp", 2, "g()", "bar")});
  EXPECT_SNAPSHOT(update(),
                  "[TMP]/package/t.cpp:2: error: not updated: it saw two different values, \"foo\" "
                  "in A.B and \"bar\" in A.C; give each a snapshot of its own\n");
  EXPECT_EQ(read("t.cpp"), "EXPECT_SNAPSHOT(f(), \"foo\");\nEXPECT_SNAPSHOT(g());\n");
}

TEST_F(Update, RefusesASourceThatWasEdited) {
  write("t.cpp", two_calls);
  ran("A.B", {call("t.cpp", 1, "f()", "x")});
  const UpdatePlan plan = plan_update(tests);
  const std::string edited = std::string(two_calls) + "// more\n";
  write("t.cpp", edited);
  EXPECT_THAT(apply_changes(plan.changes).refusals, ElementsAre(HasSubstr("was edited")));
  EXPECT_SNAPSHOT(update(),
                  "[TMP]/package/t.cpp: error: not updated: the source was edited since its test "
                  "was built; build and run the test again\n");
  EXPECT_EQ(read("t.cpp"), edited);
}

TEST_F(Update, RefusesAnExpectedValueThatIsNoLiteral) {
  write("t.cpp", "EXPECT_SNAPSHOT(f(), text);");
  ran("A.B", {call("t.cpp", 1, "f(), text", "x")}).snapshots[0].expected = "y";
  EXPECT_SNAPSHOT(update(),
                  "[TMP]/package/t.cpp:1: error: not updated: its expected value is not a plain "
                  "string literal; remove that argument\n");
}

TEST_F(Update, PlacesALaterChangeAfterItsOwnRewriteMovedTheLine) {
  write("t.cpp", two_calls);
  ran("A.B", {call("t.cpp", 1, "f()", "a\nb"), call("t.cpp", 2, "g()", "c")});
  apply_changes({plan_update(tests).changes.at(0)});
  EXPECT_EQ(plan_update(tests).changes.size(), 1U);
  EXPECT_EQ(update(), "");
  EXPECT_SNAPSHOT(read("t.cpp").value_or(""), R"snap(
      EXPECT_SNAPSHOT(f(), R"(
          a
          b
          )");
      EXPECT_SNAPSHOT(g(), "c");

      )snap");
}

TEST_F(Update, WritersAtOnceLoseNoChange) {
  constexpr int writers = 8;
  std::string source;
  for (int i = 0; i < writers; ++i) source += "EXPECT_SNAPSHOT(f());\n";
  write("t.cpp", source);
  for (int i = 1; i <= writers; ++i) ran("A.B", {call("t.cpp", i, "f()", "x")});
  std::vector<os::Child> children;
  for (const Change& change : plan_update(tests).changes) {
    std::optional<os::Child> child = os::fork_child();
    if (!child) os::exit_now(apply_changes({change}).written.size() == 1 ? 0 : 1);
    children.push_back(std::move(*child));
  }
  for (os::Child& child : children) EXPECT_TRUE(child.wait().succeeded());
  EXPECT_EQ(read("t.cpp"), replace_all(source, "f()", "f(), \"x\""));
}

TEST_F(Update, WritesManyFilesAndListsThemInOrder) {
  std::vector<std::string> names;
  for (int i = 100; i < 300; ++i) {
    names.push_back("snapshots/m/a-" + std::to_string(i / 10) + "/" + std::to_string(i));
    ran("A." + std::to_string(i), {file(names.back(), names.back())});
  }
  const UpdatePlan plan = plan_update(tests);
  std::vector<std::string> written;
  for (const Change* change : apply_changes(plan.changes).written) {
    written.push_back(read(change->path).value_or(""));
  }
  EXPECT_EQ(written, names);
}

struct Unused : Update {
  Unused() { write("test.cpp", "TEST(A, B) { EXPECT_SNAPSHOT_FILE(f(1, 2)); }"); }
  void keep(const std::vector<std::string>& names) const {
    for (const std::string& name : names) write(name, "x");
  }
  UnusedFiles unused() const { return find_unused({&suite}, tests); }
};

TEST_F(Unused, ListsWhatNoPassingTestUsed) {
  keep({snap, "snapshots/m/a-b-2.snap", "snapshots/m/gone/page.html", "snapshots/m/README.md",
        "snapshots/m/.hidden.snap", "snapshots/other/a-1.snap", "regressions/m/a-b",
        "regressions/m/gone"});
  ran("A.B", {file(snap, "x")}).property = {.regressions = {{"regressions/m/a-b"}}};
  EXPECT_THAT(unused().snapshots,
              ElementsAre(path("snapshots/m/a-b-2.snap"), path("snapshots/m/gone/page.html")));
  EXPECT_THAT(unused().regressions, ElementsAre(path("regressions/m/gone")));
  EXPECT_THAT(unused().unknown_modules, ElementsAre(path("snapshots/other")));
  delete_snapshot(path("snapshots/m/gone/page.html"));
  EXPECT_FALSE(fs::exists(path("snapshots/m/gone")));
}

TEST_F(Unused, SparesAllThatMayBelongToATestThatDidNotPass) {
  keep({snap, "snapshots/m/a-b.3-1.snap", "snapshots/m/a-b-child/page", "regressions/m/a-b@1",
        "snapshots/m/a-bc-1.snap"});
  Outcome& test = ran("A.B");
  const auto expect_spared = [&] {
    EXPECT_THAT(unused().snapshots, ElementsAre(path("snapshots/m/a-bc-1.snap")));
    EXPECT_THAT(unused().regressions, IsEmpty());
  };
  for (const Status status : {Status::failed, Status::skipped, Status::disabled, Status::stale}) {
    test.status = status;
    expect_spared();
  }
  test.status = Status::passed;
  tests.back().selected = false;
  expect_spared();
  tests.back().selected = true;
  test.children.push_back({.status = Status::skipped});
  expect_spared();
}

TEST_F(Unused, SparesTheSourcesAroundSnapshots) {
  suite.snapshot_dir = suite.package_dir;
  keep({"m/src/m.cpp", "m/third-party/z.c", "m/a-b/old.html", "m/gone-1.snap"});
  ran("A.B");
  EXPECT_THAT(unused().snapshots, ElementsAre(path("m/a-b/old.html"), path("m/gone-1.snap")));
}

TEST_F(Unused, SparesWhatMayBeTestData) {
  suite.snapshot_dir = path("testdata");
  suite.data = {path("testdata/m/my-data")};
  keep({"testdata/m/inputs/in.json", "testdata/m/my-data/in.json", "testdata/m/a-tree/in.json",
        "testdata/m/a-tree/deep/in.json", "testdata/m/gone-test/page.html"});
  EXPECT_THAT(unused().snapshots, ElementsAre(path("testdata/m/gone-test/page.html")));
}

TEST_F(Unused, SparesWhatALinkLeadsTo) {
  keep({"snapshots/m/shared.snap", "elsewhere/file"});
  fs::create_symlink("shared.snap", path(snap));
  fs::create_directory_symlink("../../elsewhere", path("snapshots/m/link"));
  ran("A.B", {file(snap, "x")});
  EXPECT_THAT(unused().snapshots, IsEmpty());
}

TEST_F(Unused, SparesATestThatWasDisabled) {
  keep({"snapshots/m/s-off-1.snap", "snapshots/m/t-on/page", "snapshots/m/s-gone-1.snap"});
  ran("S.DISABLED_Off").status = Status::disabled;
  ran("DISABLED_T.On").status = Status::disabled;
  EXPECT_THAT(unused().snapshots, ElementsAre(path("snapshots/m/s-gone-1.snap")));
}

TEST_F(Unused, SparesATestThatOnlyTheSourcesHave) {
  write("deep/more.cc", R"(
#ifdef _WIN32
TEST(S, /* slow */ Windows) {}
TEST_F(S, MAYBE_Flaky) {}
#endif
// TEST(S, Commented) {}
TEST_P(Values, Work) {}
TYPED_TEST(Typed, Works) {}
ON_DEVICE(Draws) {}
auto trial = assay::test("a trial", body);
auto input = read("snapshots/m/my-inputs/a.json");)");
  write("build/CMakeCache.txt", "");
  write("build/old.cpp", "TEST(S, Gone) {}");
  for (const char* stem : {"s-windows", "s-flaky", "s-commented", "few-values-work-3",
                           "typed-0-works", "gpu-draws", "a-trial", "s-gone", "values-gone"}) {
    keep({std::string("snapshots/m/") + stem + "-1.snap"});
  }
  keep({"snapshots/m/my-inputs/a.json"});
  EXPECT_THAT(unused().snapshots, ElementsAre(path("snapshots/m/s-gone-1.snap"),
                                              path("snapshots/m/values-gone-1.snap")));
  EXPECT_EQ(unused().still_named.size(), 8U);
}

TEST_F(Unused, SparesTheFilesOfAPassingTestThatMayCheckOthersNextTime) {
  keep({snap, "snapshots/m/a-b/page"});
  ran("A.B");
  for (const char* source :
       {"TEST(A, B) { EXPECT_EXIT({ EXPECT_SNAPSHOT_FILE(1); exit(0); }, ok, \"\"); }",
        "TEST(A, B) { if (gpu) EXPECT_SNAPSHOT_FILE(1); }",
        "TEST(A, B) { if (!gpu) return; EXPECT_SNAPSHOT_FILE(1); }",
        "TEST(A, B) {\n#if GPU\nf(); EXPECT_SNAPSHOT_FILE(1);\n#endif\n}",
        "TEST(A, B) { EXPECT_SNAPSHOT_FILE(1, platform() + \".txt\"); }",
        "void check() { EXPECT_SNAPSHOT_FILE(1); }\nTEST(A, B) { if (gpu) check(); }",
        "#if GPU\nTEST(A, B) { EXPECT_SNAPSHOT_FILE(1); }\n#else\nTEST(A, B) {}\n#endif",
        "MADE_ELSEWHERE;"}) {
    write("test.cpp", source);
    EXPECT_THAT(unused().snapshots, IsEmpty()) << source;
  }
}

TEST_F(Unused, SparesWhatATrialOfAnUnfinishedTestMayUse) {
  write("test.cpp", "TEST(A, B) { check(assay::run(trials_in(folder))); }");
  keep({"snapshots/m/computed-1.snap"});
  ran("A.B").status = Status::failed;
  EXPECT_THAT(unused().snapshots, IsEmpty());
}

}  // namespace
}  // namespace assay::detail
