// The macros in a running test. Failing checks run apart, so that their outcome can be examined.
#include <gmock/gmock.h>

#include <array>
#include <map>
#include <thread>

#include "assay/base/error.hpp"
#include "assay/snapshot.hpp"
#include "assay/snapshot/naming.hpp"
#include "assay/supervisor/link.hpp"
#include "assay/supervisor/suite.hpp"
#include "assay/system/environment.hpp"
#include "assay/system/folder.hpp"
#include "assay/trial/context.hpp"
#include "assay/trial/isolation.hpp"
#include "assay/trial/reporting.hpp"
#include "assay/trial/scope.hpp"
#include "redaction.hpp"

namespace assay::detail {
namespace {

using namespace std::string_literals;
using testing::Contains;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using State = SnapshotRecord::State;

std::vector<std::string> files_in(const Outcome& outcome) {
  std::vector<std::string> files;
  for (const SnapshotRecord& snapshot : outcome.snapshots) {
    files.push_back(package_relative(snapshot.path, "snapshots/snapshot_tests"));
  }
  return files;
}

TEST(Naming, Slugs) {
  EXPECT_EQ(slug("Report.Renders"), "report-renders");
  EXPECT_EQ(slug("My/Typed__Suite/0.Works!"), "my-typed-suite-0-works-");
  EXPECT_EQ(slug("Café.Opens"), "caf-opens-" + hash_text("Café.Opens"));
  EXPECT_NE(slug("Café.Opens"), slug("Cafè.Opens"));
  const std::string long_name(300, 'a');
  EXPECT_EQ(slug(long_name), long_name.substr(0, 180) + '-' + hash_text(long_name));
  EXPECT_EQ(hash_text("a"), "af63dc4c8601ec8c");
}

TEST(Naming, ARowGoesByItsIndex) {
  const Scope test(Scope::Kind::test, "Math.Doubles");
  const Scope row(Scope::Kind::row, "Math.Doubles[large]", 2);
  const Scope child(Scope::Kind::subtest, "Math.Doubles[large]/Twice");
  EXPECT_EQ(slug_of(row), "math-doubles.2");
  EXPECT_EQ(slug_of(child), "math-doubles.2-twice");
}

TEST(Naming, AFileLeadsBackToItsTest) {
  for (const std::string& name : {"A.B"s, "A.é"s, "A.B_"s, std::string(190, 'a')}) {
    for (const std::string& entry : {slug(name), slug(name) + ".3-1.snap", slug(name) + "@1f",
                                     slug(name + "/some child of it") + "-1.snap"}) {
      EXPECT_THAT(possible_stems(entry), Contains(slug_stem(name))) << entry;
    }
  }
  EXPECT_THAT(possible_stems("a-bc-1.snap"), Not(Contains(slug_stem("A.B"))));
}

TEST(Check, TextAndBytesAreKeptAsTheyAreAndAllElseIsPrinted) {
  EXPECT_SNAPSHOT("a\"b", "a\"b");
  EXPECT_SNAPSHOT("a\0b\0"s, "a\0b\0");
  EXPECT_SNAPSHOT(u8"é", "é");
  EXPECT_SNAPSHOT(static_cast<const char*>(nullptr), "nullptr");
  EXPECT_SNAPSHOT(std::filesystem::path("a/b"), "a/b");
  EXPECT_SNAPSHOT(std::vector<unsigned char>{0, 255}, "\0\xff");
  EXPECT_SNAPSHOT(std::array{std::byte{'a'}}, "a");
  EXPECT_SNAPSHOT(std::vector{1, 2}, "{ 1, 2 }");
  ASSAY_ASSERT_SNAPSHOT(std::map<int, std::string>{{1, "a"}, {2, "b"}}, R"(
      {
        { 1, "a" },
        { 2, "b" },
      }
      )");
}

TEST(Check, AMismatchFailsAtTheCallWithTheUsersMessage) {
  const int line = __LINE__ + 1;
  const Outcome outcome = capture([] { EXPECT_SNAPSHOT("one two", "one 2") << "why " << 7; });
  ASSERT_EQ(outcome.failures.size(), 1U);
  const Failure& failure = outcome.failures[0];
  EXPECT_EQ(failure.kind, FailureKind::snapshot);
  EXPECT_THAT(failure.file, EndsWith("/check_test.cpp"));
  EXPECT_EQ(failure.line, line);
  EXPECT_EQ(failure.expected, "one 2");
  EXPECT_EQ(failure.actual, "one two");
  EXPECT_SNAPSHOT(failure.message + '\n' + failure.diff, R"(
      inline snapshot differs (-snapshot +value)
      To accept the value, build update-snapshots or review-snapshots.
      why 7
      @@ -1,1 +1,1 @@
      -one 2
      +one two

      )");
  EXPECT_EQ(outcome.snapshots.at(0).path, "modules/snapshot/tests/check_test.cpp");
  EXPECT_EQ(outcome.snapshots.at(0).state, State::different);
}

TEST(Check, SaysWhenOnlyLineEndsDiffer) {
  EXPECT_SNAPSHOT_FILE("a\nb", "lf.txt");
  EXPECT_SNAPSHOT(capture([] { EXPECT_SNAPSHOT_FILE("a\r\nb", "lf.txt"); }).failures.at(0).message,
                  R"(
      snapshot snapshots/snapshot_tests/check-sayswhenonlylineendsdiffer/lf.txt differs only in line ends (LF in the snapshot, CRLF in the value)
      If git converted the line ends, put "* -text" in the snapshot folder's .gitattributes and check the file out again.
      To accept the value, build update-snapshots or review-snapshots.
      )");
  EXPECT_SNAPSHOT(capture([] { EXPECT_SNAPSHOT("a\nb", "a\r\nb"); }).failures.at(0).message, R"(
      inline snapshot differs only in line ends (CRLF in the snapshot, LF in the value)
      To accept the value, build update-snapshots or review-snapshots.
      )");
}

TEST(Check, AnAssertReturnsExceptInAnUpdate) {
  const auto body = [] {
    ASSERT_SNAPSHOT(1, "2");
    ASSERT_SNAPSHOT_FILE(1);
    ASSERT_SNAPSHOT(1);
  };
  os::unset_variable(updating_variable);
  EXPECT_EQ(capture(body).failures.size(), 1U);
  os::set_variable(updating_variable, "1");
  EXPECT_EQ(capture(body).failures.size(), 3U);
  os::unset_variable(updating_variable);
}

TEST(Check, ALoopIsRecordedOnceForEachOfTwoValues) {
  const Outcome outcome = capture([] {
    for (int i = 0; i < 100; ++i) EXPECT_SNAPSHOT(i / 40, "0");
  });
  ASSERT_EQ(outcome.snapshots.size(), 2U);
  EXPECT_EQ(outcome.snapshots[0].state, State::matched);
  EXPECT_EQ(outcome.snapshots[1].actual, "1");
}

TEST(Check, CountsOnlyUnnamedFiles) {
  const Outcome outcome = capture([] {
    EXPECT_SNAPSHOT_FILE("a");
    EXPECT_SNAPSHOT_FILE("b", "Page_1.html");
    std::thread([] { EXPECT_SNAPSHOT_FILE("c"); }).join();
  });
  EXPECT_THAT(files_in(outcome), ElementsAre("check-countsonlyunnamedfiles-1.snap",
                                             "check-countsonlyunnamedfiles/Page_1.html",
                                             "check-countsonlyunnamedfiles-2.snap"));
  EXPECT_EQ(outcome.snapshots.at(0).state, State::missing);
  EXPECT_SNAPSHOT(outcome.failures.at(0).message, R"(
      snapshot snapshots/snapshot_tests/check-countsonlyunnamedfiles-1.snap is missing
      To store it, build update-snapshots or review-snapshots.
      )");
}

TEST(Check, RefusesABadGoldenName) {
  for (const std::string& name :
       {""s, ".x"s, "../x"s, "a/b"s, "a b"s, "é"s, std::string(256, 'a')}) {
    const Outcome outcome = capture([&] { EXPECT_SNAPSHOT_FILE("a", name); });
    EXPECT_THAT(outcome.failures.at(0).message, HasSubstr("cannot name a snapshot"));
    EXPECT_TRUE(outcome.snapshots.empty());
  }
}

TEST(Check, AsksTheInstalledRunnerFirst) {
  struct : TestRunner {
    std::optional<bool> check_snapshot(const std::string& name, std::string_view actual) override {
      names.push_back(name);
      return actual == "mine" ? std::nullopt : std::optional(actual == "good");
    }
    std::vector<std::string> names;
  } runner;
  const ScopedTestRunner installed(runner);
  const Outcome outcome = capture([] {
    EXPECT_SNAPSHOT("good", "other");
    EXPECT_SNAPSHOT_FILE("good", "page");
    EXPECT_SNAPSHOT("mine", "mine");
    EXPECT_SNAPSHOT("bad", "bad");
  });
  ASSERT_EQ(outcome.failures.size(), 1U);
  EXPECT_THAT(outcome.failures[0].message, HasSubstr("TestRunner rejected"));
  EXPECT_THAT(runner.names.at(0), HasSubstr("check_test.cpp:"));
  EXPECT_THAT(runner.names.at(1), EndsWith("/check-askstheinstalledrunnerfirst/page"));
}

TEST(Redaction, TakesOnlyWholeFoldersAtTheStartOfAPath) {
  const auto clean = [](std::string_view text) {
    return redact_folders(text, {{"/a/pkg", "[PACKAGE]"}, {"/a/pkg/build", "[BUILD]"}});
  };
  EXPECT_EQ(clean("/a/pkg /a/pkg/build/x '/a/pkg/builder' in /a/pkg."),
            "[PACKAGE] [BUILD]/x '[PACKAGE]/builder' in [PACKAGE].");
  EXPECT_EQ(clean("-I/a/pkg file:///a/pkg ‘/a/pkg’ \\n/a/pkg:\x1b[1;31m/a/pkg"),
            "-I[PACKAGE] file://[PACKAGE] ‘[PACKAGE]’ \\n[PACKAGE]:\x1b[1;31m[PACKAGE]");
  const std::string_view others = "/a/pkg2 /a/pkg.bak /a/pkg-x /a/pkgé /b/a/pkg b/a/pkg ./a/pkg";
  EXPECT_EQ(clean(others), others);
}

TEST(Redaction, KnowsTheFoldersOfTheTest) {
  const os::TemporaryFolder another(os::temporary_root());
  EXPECT_SNAPSHOT(temp_dir() / "a", "[TMP]/a");
  EXPECT_SNAPSHOT(another.path(), "[TMP]");
  EXPECT_SNAPSHOT(std::vector{package_dir() / "b"}, R"({ "[PACKAGE]/b" })");
  EXPECT_SNAPSHOT(current_suite()->build_dir + "/c", "[BUILD]/c");
  subtest("child", [] { EXPECT_SNAPSHOT(temp_dir() / "d", "[TMP]/d"); });
  if (is_supervised()) {
    EXPECT_SNAPSHOT(os::get_variable("TEST_TMPDIR").value_or("") + "/e", "[TMP]/e");
  }
}

TEST(Redaction, RulesLastUntilTheyAreCleared) {
  redact(R"(id \d+)", "id $1");
  EXPECT_SNAPSHOT("id 12, id 3", "id $1, id $1");
  subtest("adds", [] {
    redact("x", "y");
    EXPECT_SNAPSHOT("id 4 x", "id $1 y");
  });
  EXPECT_SNAPSHOT("id 4 x", "id $1 x");
  clear_redactions();
  EXPECT_SNAPSHOT("id 4", "id 4");
  EXPECT_SNAPSHOT(package_dir(), package_dir().string());
  EXPECT_THROW(redact("(", ""), Error);
}

TEST(Redaction, LeavesBytesAlone) {
  redact("a", "b");
  const std::string path = package_dir() / "a";
  EXPECT_SNAPSHOT(std::vector<unsigned char>(path.begin(), path.end()), path);
}

}  // namespace
}  // namespace assay::detail
