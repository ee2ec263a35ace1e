// The check-changed target: each kind of input is changed, added and deleted.
#include <gmock/gmock.h>

#include <assay/test.hpp>
#include <filesystem>
#include <fstream>
#include <set>

#include "assay/base/text.hpp"
#include "sample_project.hpp"
#include "toolchain.hpp"

namespace assay::samples {
namespace {

using testing::HasSubstr;
using Modules = std::set<std::string>;

class CheckChanged : public testing::Test {
 protected:
  CheckChanged() { project.build("check-changed").checked(); }

  /// The modules whose tests the target runs now.
  Modules rerun(const Arguments& variables = {}) {
    const std::map<std::string, double> before = start_times();
    last = project.build("check-changed", {.env = variables});
    Modules modules;
    for (const auto& [module, time] : start_times()) {
      if (before.at(module) != time) modules.insert(module);
    }
    return modules;
  }

  /// Makes a change, which must rerun just `expected`, and only once.
  template <class Change>
  void expect_rerun(const std::string& name, const Modules& expected, Change change) {
    SCOPED_TRACE(name);
    change();
    EXPECT_EQ(rerun(), expected) << last;
    EXPECT_EQ(last.status, 0) << last;
  }

  SampleProject project = SampleProject::shared(files_in("integration/scale/sample"));
  ToolRun last;

 private:
  std::map<std::string, double> start_times() {
    std::map<std::string, double> times;
    for (const auto& test :
         project.assay({"report", "--json"}, {.env = {"ASSAY_BUILD=0"}}).tests()) {
      times[test.module] = std::max(times[test.module], test.started_ms);
    }
    return times;
  }
};

TEST_F(CheckChanged, RunsNothingWhenNothingChangedAndSaysSo) {
  expect_rerun("no input", {}, [&] { project.write("notes.txt", "not an input"); });
  EXPECT_THAT(last.out, HasSubstr("left out 18 tests"));
}

TEST_F(CheckChanged, SeesWhatLeavesAFilesTimeAsItWas) {
  namespace fs = std::filesystem;
  const std::string file = project.source("data/spare.txt");
  expect_rerun("mode", {"outer"}, [&] { fs::permissions(file, fs::perms::owner_all); });
  expect_rerun("time set back", {"outer"}, [&] {
    const auto time = fs::last_write_time(file);
    std::fstream(file).put('!');
    fs::last_write_time(file, time);
  });
}

TEST_F(CheckChanged, FollowsDataSnapshotsAndRegressions) {
  const std::vector<std::array<std::string, 3>> kinds = {
      {"outer", "data/spare.txt", "data/new folder/é.txt"},
      {"core", "snapshots/core/unused-1.snap", "snapshots/core/a/b.txt"},
      {"core", "regressions/core/core-holds", "regressions/core/core-holds@1"},
      {"outer", "snapshots/outer/first-1.snap", "data/odd #$:;name"}};
  for (const auto& [module, changed, added] : kinds) {
    for (const std::string& file : {changed, added}) {
      expect_rerun("write " + file, {module}, [&] { project.write(file, "6\n"); });
    }
    expect_rerun("edit in place " + added, {module}, [&, file = added] {
      run_tool({"sh", "-c", "echo 7 >> \"$0\"", project.source(file)}).checked();
    });
    expect_rerun("delete " + added, {module}, [&, file = added] { project.remove(file); });
  }
  expect_rerun("no more", {}, [] {});
}

TEST_F(CheckChanged, FollowsAFileThatARunningTestOpensByItsOwnPath) {
  expect_rerun("added", {"core"}, [&] { project.write("own/wanted.txt", "1"); });
  expect_rerun("one beside it", {}, [&] { project.write("own/unread.txt", ""); });
  project.write("own/wanted.txt", "2");
  EXPECT_EQ(rerun(), Modules{"core"});
  EXPECT_NE(last.status, 0) << last;
}

TEST_F(CheckChanged, FollowsProgramsLibrariesTasksAndTranscripts) {
  const auto append = [&](const std::string& file, const std::string& text) {
    return [=, this] { project.append(file, text); };
  };
  expect_rerun("a library's library", {"core"}, append("deep.cpp", "int more() { return 2; }\n"));
  expect_rerun("a plugin", {"core"}, append("plugin.cpp", "int more() { return 2; }\n"));
  expect_rerun("a program", {"outer", "smoke"}, append("tool.cpp", "int more() { return 2; }\n"));
  expect_rerun("a task's script", {"outer"}, append("tools/greet.sh", "echo again\n"));
  expect_rerun("a transcript", {"outer"}, append("tool.t", "More prose.\n"));

  project.remove("tools/greet.sh");
  EXPECT_EQ(rerun(), Modules{"outer"});
  EXPECT_NE(last.status, 0) << last;
}

TEST_F(CheckChanged, FollowsDeclarationsAndSettings) {
  const auto edit = [&](const std::string& from, const std::string& to) {
    return [=, this] { project.replace("CMakeLists.txt", from, to); };
  };
  expect_rerun("a setting", {"core"}, edit("FLAVOUR=plain", "FLAVOUR=sweet"));
  expect_rerun("a new setting", {"smoke"}, edit("smoke COMMAND", "smoke TIMEOUT 9 COMMAND"));
  expect_rerun("a deleted setting", {"smoke"}, edit("TIMEOUT 9 ", ""));
  project.write("more.t", "  $ true\n");
  expect_rerun("a new transcript", {"outer"}, edit("tool.t", "tool.t more.t"));
  project.remove("more.t");
  expect_rerun("a deleted transcript", {"outer"}, edit("tool.t more.t", "tool.t"));
  const std::string task = "assay_add_task(idle COMMAND true)\n";
  expect_rerun("a new task", {"outer"}, edit("assay_add_task(", task + "assay_add_task("));
  expect_rerun("a deleted task", {"outer"}, edit(task, ""));
  expect_rerun("a new program", {"outer"}, edit("EXECUTABLES tool greet", "EXECUTABLES tool core"));
  expect_rerun("a deleted program", {"outer"}, edit("tool core", "tool"));
  expect_rerun("a new library", {"core"},
               edit("add_dependencies(core plugin",
                    "add_library(extra MODULE plugin.cpp)\nadd_dependencies(core extra plugin"));
  expect_rerun("a deleted library", {"core"}, edit("(core extra", "(core"));
  EXPECT_EQ(rerun({"ASSAY_CASES=7"}), (Modules{"core", "outer", "smoke"})) << last;
}

TEST_F(CheckChanged, FollowsAScriptInALineOfShellThatAnOlderFileReplaces) {
  project.write("tools/check.sh", "exit 0\n");
  project.replace("CMakeLists.txt", "smoke COMMAND tool",
                  R"(smoke COMMAND sh -c "true; sh '${CMAKE_SOURCE_DIR}/tools/check.sh'")");
  project.build("check-changed").checked();
  run_tool({"sh", "-c", "echo exit 1 >old; touch -d 2001-01-01 old; mv old check.sh"},
           {.cwd = project.source("tools")})
      .checked();
  EXPECT_EQ(rerun(), Modules{"smoke"}) << last;
  EXPECT_NE(last.status, 0);
}

TEST_F(CheckChanged, GoesByContentAndSoDoesTheReport) {
  const auto expect_nothing_changes = [&](const std::string& name, const std::string& script) {
    expect_rerun(name, {}, [&] {
      run_tool({"sh", "-c", script}, {.cwd = project.source()}).checked();
    });
    EXPECT_THAT(last.out, HasSubstr("left out 18 tests")) << name;
    const ToolRun report = project.assay({"report"});
    EXPECT_EQ(report.status, 0) << name << report;
  };
  expect_nothing_changes("a touch", "touch data/* snapshots/core/* tool.t tools/* deep.cpp");
  expect_nothing_changes(
      "a relink", "rm " + detail::shell_quote(project.executable("core")) + "; " +
                      detail::shell_command({toolchain().cmake, "--build", project.binary()}));
  project.assay({"run"}).checked();
  expect_nothing_changes("a fresh checkout",
                         "cd ..; cp -R source fresh; rm -r source; mv fresh source");
}

TEST_F(CheckChanged, AndTheReportSeeAFolderReplacedByAnOlderOneWithTheSameNames) {
  const Context here{.cwd = project.source()};
  run_tool({"sh", "-c", "cp -R data older; echo other > older/spare.txt"}, here).checked();
  project.assay({"run"}).checked();
  run_tool({"sh", "-c", "mv data newer; mv older data"}, here).checked();
  for (int time = 0; time < 2; ++time)
    EXPECT_EQ(project.outcome("Outer.ReadsData").status, detail::Status::stale);
  EXPECT_EQ(rerun(), Modules{"outer"}) << last;
}

TEST_F(CheckChanged, NeverCachesAPassDuringWhichAnInputWasEdited) {
  // The test changes each file, and puts its bytes back.
  project.write("tools/edit.sh", R"(old=$(cat "$1"); echo other >"$1"; echo "$old" >"$1")");
  project.write("own/script.txt", "own\n");
  project.write("own/declared.txt", "declared\n");
  project.append("CMakeLists.txt", R"(
    set(edit sh ${CMAKE_SOURCE_DIR}/tools/edit.sh)
    assay_add_program_test(declared COMMAND ${edit} ${CMAKE_SOURCE_DIR}/own/declared.txt)
    assay_add_program_test(read COMMAND sh ${CMAKE_SOURCE_DIR}/tools/edit_own.sh))");
  project.write("tools/edit_own.sh", R"(sh "${0%/*}/edit.sh" "${0%/*}/../own/script.txt")");
  project.build("check-changed").checked();
  EXPECT_EQ(rerun(), (Modules{"declared", "read"})) << last;
}

TEST(CheckChangedInCi, TakesItsPassesToANewBuildOfANewCheckout) {
  const Context cached{.env = {"ASSAY_CACHE_DIR=" + (temp_dir() / "cache é").string()}};
  SampleProject project(files_in("integration/scale/sample"));
  project.build("check-changed", cached).checked();
  const auto start_next_job = [&] {
    run_tool(
        {"sh", "-c", "rm -r build; mkdir build; cp -R source new; rm -r source; mv new source"},
        {.cwd = project.source("..")})
        .checked();
  };
  start_next_job();
  project.write("data/spare.txt", "edited");
  const ToolRun run = project.build("check-changed", cached);
  EXPECT_THAT(run.out, HasSubstr("left out 14 tests of 2 executables")) << run;
  EXPECT_THAT(project.assay({"report"}).out, HasSubstr("18 passed, 0 failed"));
  EXPECT_THAT(project.outcome("smoke").notes, testing::Contains(HasSubstr("earlier build")));
  EXPECT_THAT(project.build("check-changed", {.env = {"ASSAY_CACHE_DIR=near"}}).text(),
              HasSubstr("takes an absolute path"));
}

TEST(CheckChangedUnderCtestsSettings, DoesNotKeepAPassThatTheyGave) {
  SampleProject project(Files{{"CMakeLists.txt", R"(
    assay_add_integration_tests(shell TRANSCRIPTS good.t bad.t)
    set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILES ${CMAKE_SOURCE_DIR}/script.cmake))"},
                              {"script.cmake", ""},
                              {"good.t", "  $ true\n"},
                              {"bad.t", "  $ test -n \"$MENDED\"\n"}});
  for (const auto& [file, code] :
       {std::pair{"../build/CTestCustom.cmake", "set(CTEST_CUSTOM_TESTS_IGNORE bad.t)"},
        {"script.cmake", "set(ENV{MENDED} 1)"}}) {
    project.write(file, code);
    project.build("check-changed").checked();
    project.write(file, "");
    const ToolRun run = project.build("check-changed");
    EXPECT_THAT(run.out, HasSubstr("1 passed, 1 failed")) << code << run;
  }
}

TEST_F(CheckChanged, NeverCachesAFailure) {
  project.write("snapshots/core/core-keeps-1.snap", "other");
  for (int time = 0; time < 2; ++time) {
    EXPECT_EQ(rerun(), Modules{"core"});
    EXPECT_NE(last.status, 0) << last;
  }
}

TEST_F(CheckChanged, DoesNotTrustAPassOnceAnotherRunHasFailed) {
  project.assay({"run", "-R", "Core.Keeps$"}, {.env = {"SAMPLE_BROKEN=1"}});
  EXPECT_EQ(rerun(), Modules{"core"}) << last;
}

TEST_F(CheckChanged, AlwaysRunsTestsThatAssayDidNotDeclare) {
  project.append("CMakeLists.txt", "add_test(NAME plain COMMAND false)\n");
  const ToolRun run = project.build("check-changed");
  EXPECT_NE(run.status, 0) << run;
  EXPECT_THAT(run.out, HasSubstr("0 passed, 1 failed"));
}

}  // namespace
}  // namespace assay::samples
