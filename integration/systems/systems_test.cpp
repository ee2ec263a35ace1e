// One sample, with the same verdicts and stored files on every system.
#include <gmock/gmock.h>

#include <assay/integration.hpp>
#include <thread>

#include "assay/outcome/archive.hpp"
#include "assay/system/files.hpp"
#include "assay/system/folder.hpp"
#include "system.hpp"

namespace assay::samples {
namespace {

namespace os = detail::os;
using detail::FailureKind;
using detail::Outcome;
using detail::Status;
using testing::Contains;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;

class Everywhere : public testing::Test {
 protected:
  void SetUp() override {
    if (sample_system() == "macos") GTEST_SKIP() << "nothing here can run what is built for macOS";
    // Otherwise Wine's server ends with each last program, and fails one that starts just then.
    if (sample_system() == "windows") run_tool({"wineserver", "-p"}).checked();
  }
  void TearDown() override {
    if (sample_system() == "windows") run_tool({"wineserver", "-k"});
  }

  static void expect_verdicts(const ToolRun& run, bool runs_on_windows) {
    const bool has_hooks = sample_system() != "windows" && sample_system() != "musl";
    EXPECT_EQ(run.tests().size(), 30U) << run;
    for (const Outcome& test : run.tests()) {
      const bool is_lacking = (test.name == "Hooked.Sweeps" && !has_hooks) ||
                              (test.name == "tool.t" && runs_on_windows);
      const Status wanted = is_lacking || test.name.starts_with("Skipped") ? Status::skipped
                            : test.name.starts_with("Bad") || test.name.starts_with("Stale")
                                ? Status::failed
                                : Status::passed;
      EXPECT_EQ(test.status, wanted) << detail::to_json(test);
      EXPECT_EQ(test.skip_reason.empty(), wanted != Status::skipped) << test.name;
    }
    const std::map<std::string, std::pair<FailureKind, std::string>> failures = {
        {"Bad.Fails", {FailureKind::assertion, "Expected equality"}},
        {"Bad.Crashes", {FailureKind::crash, "crashed with SIGSEGV (Segmentation fault)"}},
        {"Bad.Raises", {FailureKind::crash, "crashed with SIGSEGV"}},
        {"Bad.Aborts", {FailureKind::crash, "crashed with SIGABRT (Aborted)"}},
        {"Bad.Exits", {FailureKind::exit, "exited with status 0 before the test had finished"}},
        {"Bad.Throws", {FailureKind::exception, "thrown"}},
        {"Bad.Hangs", {FailureKind::timeout, "exceeded 300 ms"}},
        {"Bad.Rows[1]", {FailureKind::crash, "SIGSEGV"}},
        {"Bad.Subtests/crashes", {FailureKind::crash, "SIGSEGV"}},
        {"Bad.PropertyCrashes", {FailureKind::crash, "SIGSEGV"}},
        {"Bad.ProgramLimit", {FailureKind::timeout, "the limit of `tool linger file`"}},
        {"Bad.Program", {FailureKind::exit, "status 3"}}};
    for (const auto& [name, failure] : failures) {
      const Outcome test = run.test(name);
      EXPECT_EQ(test.failures.at(0).kind, failure.first) << name;
      EXPECT_THAT(test.failures.at(0).message, HasSubstr(failure.second)) << name;
    }
    for (const char* name : {"Bad.Rows[0]", "Bad.Rows[2]", "Bad.Subtests/après"})
      EXPECT_EQ(run.test(name).status, Status::passed) << name;
    for (const char* name : {"Bad.Property", "Bad.PropertyCrashes"})
      EXPECT_THAT(run.test(name).property.value().input, ElementsAre("17")) << name;
    EXPECT_THAT(run.test("Bad.Fails").failures.at(0).file, EndsWith("/endings.cpp"));
    EXPECT_THAT(run.test("Bad.Fails").output, HasSubstr("first\nsecond\n"));
    EXPECT_LT(run.test("Bad.Hangs").duration_ms, 20'000);
  }

  void expect_saved_regressions() const {
    for (const char* name : {"bad-property", "bad-propertycrashes"}) {
      EXPECT_EQ(project.read(std::string("regressions/cases/") + name),
                "# assay regression, format 1\n# input: 17\n17\n");
    }
  }

  void expect_updated() const {
    EXPECT_THAT(project.read("sé paré.cpp"), HasSubstr(", \"new é\"); }\r\nTEST"));
    EXPECT_EQ(project.read("snapshots/cases/stale-file-1.snap"), "one\ntwo\n");
  }

  /// What Good.LeavesAProgram started writes to this file for as long as it lives.
  void expect_no_survivor() const {
    const std::string before = os::read_file(lingering);
    std::this_thread::sleep_for(std::chrono::milliseconds(300));
    EXPECT_EQ(os::read_file(lingering), before);
  }

  SampleProject project = project_for_system();
  std::string lingering = temp_dir() / "lingering";
  Context context = {.env = {"LINGERING=" + lingering, "ASSAY_SEED=7", "WINEDEBUG=-all"}};
};

TEST_F(Everywhere, AssayRunGivesEachVerdict) {
  const ToolRun run = project.assay({"run", "--json", "-v"}, context);
  EXPECT_EQ(run.status, 1) << run;
  EXPECT_EQ(run.err.find("under an emulator, only") != std::string::npos,
            sample_system() == "musl");
  expect_verdicts(run, false);
  expect_saved_regressions();
  expect_no_survivor();
  if (sample_system() == "musl") return;  // Its signal handlers' frames cannot be unwound.
  EXPECT_THAT(run.test("Bad.Crashes").failures.at(0).stack, Contains(HasSubstr("endings.cpp:9")));
}

TEST_F(Everywhere, CtestGivesEachVerdict) {
  const ToolRun run = project.ctest({"-j2"}, context);
  EXPECT_THAT(run.out, HasSubstr(" 15 tests failed out of 30")) << run;
  expect_verdicts(project.assay({"report", "--json"}), false);
  expect_no_survivor();
}

TEST_F(Everywhere, AnUpdateRewritesSnapshotsAndTheNextRunBuildsFirst) {
  project.assay({"update", "-R", "Stale"}).checked();
  expect_updated();
  project.ctest({"-R", "Stale"}).checked();
}

class OnWindows : public Everywhere {
 protected:
  void SetUp() override {
    if (sample_system() != "windows") GTEST_SKIP() << "./dev matrix windows runs it";
    Everywhere::SetUp();
    project.build("assay_cli").checked();
    context.env.push_back("LINGERING=" + windows_path(lingering));
  }

  /// By a drive letter and backslashes.
  static std::string windows_path(const std::string& path) {
    return "z:" + detail::replace_all(path, "/", "\\");
  }

  ToolRun assay_exe(Arguments words) {
    words.insert(words.begin(), {"wine", project.binary("assay/harness/assay.exe")});
    words.insert(words.end(), {"--no-build", "-B", windows_path(project.binary())});
    return run_tool(words, context);
  }
};

TEST_F(OnWindows, ItsOwnBinaryGivesEachVerdict) {
  const std::string junit = temp_dir() / "ré sultat.xml";
  const ToolRun run = assay_exe({"run", "--json", "--junit", windows_path(junit)});
  EXPECT_EQ(run.status, 1) << run;
  expect_verdicts(run, true);
  expect_saved_regressions();
  expect_no_survivor();
  EXPECT_THAT(os::read_file(junit), HasSubstr("Good/été"));
  EXPECT_THAT(run.test("Good.LeavesAProgram").strays, ElementsAre(HasSubstr("linger")));
}

TEST_F(OnWindows, ItLeavesTheFoldersOfItsHostAlone) {
  const os::TemporaryFolder live(os::temporary_root());
  assay_exe({"run", "-R", "Good.Passes"}).checked();
  EXPECT_TRUE(os::exists(live.path()));
}

TEST_F(OnWindows, AnUpdateReplacesAFileThatIsOpen) {
  Process holder = start_on_path(tool_command(
      {"wine", project.binary("dés à coudre/tool.exe"), "hold", project.source("sé paré.cpp")}));
  ASSERT_TRUE(holder.wait_for_output("holding"));
  const ToolRun run = assay_exe({"update", "-R", "Stale"});
  EXPECT_EQ(run.status, 0) << run;
  expect_updated();
}

TEST_F(OnWindows, AnExecutableIsItsOwnSupervisorUnderCtest) {
  const auto run = [&](const std::string& test) {
    return run_tool({"wine", project.binary("dés à coudre/cases.exe"), "--assay_test=" + test});
  };
  EXPECT_EQ(run("Good.HasItsOwnFolders").status, 0);
  const ToolRun crashed = run("Bad.Rows");
  EXPECT_EQ(crashed.status, 1);
  EXPECT_THAT(crashed.out, testing::ContainsRegex("crashed with SIGSEGV.*ok +Bad.Rows.2"))
      << crashed;
}

TEST_F(Everywhere, ACrossBuildIsNotPacked) {
  if (sample_system().empty()) GTEST_SKIP() << "./dev matrix runs it";
  const ToolRun run = project.assay({"pack", "-o", temp_dir() / "tests.tar.gz"}, context);
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.err, HasSubstr("a cross build cannot be packed"));
}

TEST(ForMacos, EverythingIsLinked) {
  if (sample_system() != "macos") GTEST_SKIP() << "./dev matrix macos runs it";
  SampleProject project = project_for_system();
  project.build("assay_cli").checked();
  for (const char* file : {"dés à coudre/cases", "assay/harness/assay"})
    EXPECT_THAT(run_tool({"file", project.binary(file)}).checked().out,
                HasSubstr("Mach-O 64-bit arm64 executable"));
  const ToolRun run = project.assay({"run"});
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.err, HasSubstr("CMAKE_CROSSCOMPILING_EMULATOR"));
}

}  // namespace
}  // namespace assay::samples
