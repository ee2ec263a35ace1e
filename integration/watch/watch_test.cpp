// `assay watch`, in a pipe and on a pseudo-terminal, with files saved as editors save them.
#include <gmock/gmock.h>

#include <assay/test.hpp>
#include <csignal>

#include "assay/base/text.hpp"
#include "assay/system/files.hpp"
#include "sample_project.hpp"
#include "toolchain.hpp"

namespace assay::samples {
namespace {

using testing::HasSubstr;
using testing::Not;

class Watch : public testing::Test {
 protected:
  void start(Arguments command) {
    watch = start_on_path(
        tool_command(command, {.env = {"TERM=xterm", "SHELL=/bin/sh"}, .cwd = project.source()}));
  }

  /// script(1) gives it a pseudo-terminal, and passes on what is typed.
  void start_on_terminal() {
    start({"script", "-qec",
           "trap : INT; before=$(stty -g); " + detail::shell_quote(toolchain().assay) +
               " watch -j1; echo status $?; test $before = $(stty -g) && echo mode restored",
           temp_dir() / "typescript"});
  }

  bool sees(std::string_view text) { return watch.wait_for_output(text, std::chrono::minutes(2)); }

  /// As Vim saves: the old file is moved aside, and a new one is written.
  void save_with_backup(const std::string& name, const std::string& text) const {
    run_tool({"sh", "-c", R"(: >4913; rm 4913; mv "$0" "$0~"; cat >"$0"; rm "$0~")", name},
             {.input = text, .cwd = project.source()})
        .checked();
  }

  /// As most others do: a new file is renamed over the old.
  void save_by_rename(const std::string& name, const std::string& text) const {
    run_tool({"sh", "-c", R"(cat >"$0.Xa3f"; mv "$0.Xa3f" "$0")", name},
             {.input = text, .cwd = project.source()})
        .checked();
  }

  SampleProject project = SampleProject::shared(files_in("integration/watch/sample"));
  Process watch;
};

TEST_F(Watch, ShowsAQuickFailureBeforeASlowTestEndsAndDropsAnOutdatedRun) {
  start_on_terminal();
  ASSERT_TRUE(sees("passed; waiting for a save"));
  project.write(".hold", "");
  save_with_backup("price.cpp", "int price() { return 4; }\n");
  ASSERT_TRUE(sees(", for price.cpp"));
  ASSERT_TRUE(sees("Which is: 4"));

  const std::size_t seen = watch.out().size();
  save_by_rename("price.cpp", "int price() { return 3; }\n");
  ASSERT_TRUE(sees("dropped the run"));
  ASSERT_TRUE(sees("2/3  2 passed, 0 failed"));
  EXPECT_THAT(watch.out().substr(seen), Not(testing::ContainsRegex("waiting|FAIL")));
  project.remove(".hold");
  ASSERT_TRUE(sees("passed; waiting for a save"));

  watch.write("\x03");
  EXPECT_TRUE(sees("status 0") && sees("mode restored"));
}

TEST_F(Watch, KeysRerunFilterAndReviewSnapshots) {
  project.write("snapshots/shop/shop-greets-1.snap", "goodbye");
  start_on_terminal();
  ASSERT_TRUE(sees("failed; waiting"));
  watch.write("f");
  ASSERT_TRUE(sees("Running 1 test") && sees("failed (only the last failures)"));
  watch.write(
      "/Pricx\x7f"
      "e\r");
  ASSERT_TRUE(sees("passed (only Price)"));
  watch.write("\r");
  ASSERT_TRUE(sees("Running 1 test") && sees("passed (only Price)"));
  watch.write("a");
  ASSERT_TRUE(sees("Running 3 tests") && sees("failed; waiting"));
  watch.write("s");
  ASSERT_TRUE(sees("[a]ccept"));
  watch.write("a");
  ASSERT_TRUE(sees("for snapshots/shop/shop-greets-1.snap") && sees("passed; waiting"));
  EXPECT_EQ(project.read("snapshots/shop/shop-greets-1.snap"), "hello");
  watch.write("q");
  EXPECT_TRUE(sees("status 0") && sees("mode restored"));
}

TEST_F(Watch, InAPipeItOutlivesACompileErrorAndEndsAtASignal) {
  project.write("price.cpp", "#include \"later é/price.hpp\"\n");
  start({toolchain().assay, "watch", "--html", "report.html", "--ignore", "^notes"});
  watch.close_input();
  ASSERT_TRUE(sees("run 1 failed; waiting"));
  for (const char* name : {"notes.txt", ".price.cpp.swp", "price.cpp~"}) project.write(name, "");
  project.write("later é/price.hpp", "int price() { return 3; }\n");
  ASSERT_TRUE(sees("for later é/price.hpp") && sees("passed; waiting"));
  EXPECT_TRUE(project.exists("report.html"));

  project.write(".hold", "");
  project.write("read by some test.txt", "");
  ASSERT_TRUE(sees("for read by some test.txt\n") && sees("Running 3 tests"));
  watch.signal(SIGTERM);
  const ProgramOutput ended = watch.wait();
  EXPECT_EQ(ended.status, 1);
  EXPECT_THAT(ended.out, Not(testing::ContainsRegex("\x1b|\r|notes|swp|report.html")));
}

TEST_F(Watch, ASourceThatEachBuildGeneratesDropsNoRun) {
  if (!toolchain().generator.starts_with("Ninja")) GTEST_SKIP() << "only Ninja tells of those";
  project.append("CMakeLists.txt", R"(
    add_custom_target(stamp COMMAND date +%N > ${CMAKE_SOURCE_DIR}/stamp.hpp
                      BYPRODUCTS ${CMAKE_SOURCE_DIR}/stamp.hpp)
    add_dependencies(shop stamp))");
  project.configure().checked();
  start({toolchain().assay, "watch"});
  EXPECT_TRUE(sees("passed; waiting"));
  EXPECT_THAT(watch.out(), Not(HasSubstr("dropped")));
}

TEST_F(Watch, ItsTargetFollowsASourceOutsideTheProject) {
  if (!toolchain().generator.starts_with("Ninja")) GTEST_SKIP() << "only Ninja tells of those";
  const std::string outside = temp_dir() / "outside.hpp";
  detail::os::publish_file(outside, "int price() { return 3; }\n");
  project.write("price.cpp", "#include \"" + outside + "\"\n");
  start({toolchain().cmake, "--build", project.binary(), "--target", "assay-watch"});
  ASSERT_TRUE(sees("passed; waiting"));
  detail::os::publish_file(outside, "int price() { return 5; }\n");
  EXPECT_TRUE(sees("Which is: 5") && sees("failed; waiting"));
  EXPECT_THAT(watch.out(), HasSubstr("outside.hpp"));
}

}  // namespace
}  // namespace assay::samples
