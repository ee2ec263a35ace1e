#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <assay/assay.hpp>
#include <assay/integration.hpp>
#include <filesystem>
#include <thread>

#include "errors.hpp"

static std::string tool(const char* name) {
  return std::filesystem::read_symlink("/proc/self/exe").replace_filename(name);
}

static void run_unheard(const char* name, const char* error) {
  const std::string command = "sh -c '\"" + tool(name) + "\" " + error + " 0' 2>&-; true";
  EXPECT_EQ(std::system(command.c_str()), 0);
}

static void commit_in_fork(const char* error) {
  if (fork() == 0) {
    close(STDERR_FILENO);
    commit(error);
    _exit(0);
  }
  wait(nullptr);
}

TEST(Program, IsSound) { EXPECT_EQ(assay::run_program("address_tool", {"none", "1"}).status, 1); }
TEST(Program, Overruns) {
  EXPECT_EQ(assay::run_program("address_tool", {"overrun", "1"}).status, 1);
}
TEST(Program, OverrunsWithOtherOptions) {
  assay::run_program({.program = "address_tool",
                      .args = {"overrun", "1"},
                      .env = {{"ASAN_OPTIONS", "detect_leaks=0"}}});
}
TEST(Program, IsSoundWithItsOwnLog) {
  const auto run = assay::run_program({.program = "address_tool",
                                       .args = {"overrun", "1"},
                                       .env = {{"ASAN_OPTIONS", "log_path=stderr"}}});
  EXPECT_NE(run.err.find("heap-buffer-overflow"), std::string::npos);
}
TEST(Program, Overflows) { run_unheard("undefined_tool", "overflow"); }
TEST(Program, OverflowsBesideAddress) { run_unheard("address_tool", "overflow"); }
TEST(Program, Leaks) { run_unheard("leak_tool", "leak"); }
TEST(Program, Races) { run_unheard("thread_tool", "race"); }
TEST(Program, OverflowsAndSkips) {
  run_unheard("undefined_tool", "overflow");
  GTEST_SKIP();
}
TEST_PROPERTY(Program, OverflowsInACase, (assay::Choices & c)) {
  assay::run_program("undefined_tool", {c.integer(0, 9) >= 5 ? "overflow" : "none", "0"});
}
TEST(Program, IsSoundInADeathTest) {
  const std::string path = tool("address_tool");
  for (const char* style : {"fast", "threadsafe"}) {
    testing::GTEST_FLAG(death_test_style) = style;
    EXPECT_DEATH(execl(path.c_str(), "tool", "overrun", "0", nullptr), "heap-buffer-overflow");
  }
}

static const char* const error_at_start = std::getenv("ERROR_AT_START");
static const bool has_started = (commit(error_at_start != nullptr ? error_at_start : "none"), true);

TEST(Own, IsSound) { commit("none"); }
TEST(Own, Overflows) { commit("overflow"); }
TEST(Own, OverflowsInAFork) { commit_in_fork("overflow"); }
TEST(Own, OverflowsInASubtest) {
  assay::subtest("before", [] {});
  assay::subtest("guilty", [] { commit("overflow"); });
  assay::subtest("after", [] {});
}
TEST_EACH(Own, OverflowsInARow, (std::string error), std::vector<std::string>{"none", "overflow"}) {
  commit(error.c_str());
}
TEST_PROPERTY(Own, Property, (assay::Choices & c)) {
  commit(c.integer(0, 9) >= 5 ? "overflow" : "none");
}

struct Overflowed : testing::Test {
  static void SetUpTestSuite() {
    commit("overflow");
    std::thread(pause).detach();
  }
};
TEST_PROPERTY_F(Overflowed, Already, (assay::Choices & c)) {
  commit(c.integer(0, 9) >= 5 ? "overflow" : "none");
}
/// Beside the thread, each attempt to shrink is a new process, which makes the first report again.
TEST_PROPERTY_F(Overflowed, BeforeAnotherError, (assay::Choices & c)) {
  assay::run_program("undefined_tool", {c.integer(0, 9) >= 5 ? "overflow" : "none", "0"});
}

TEST(Memory, Overruns) { commit("overrun"); }
TEST(Memory, OverrunsInAFork) { commit_in_fork("overrun"); }
TEST(Memory, Leaks) { commit("leak"); }

TEST(Threads, IsSound) { commit("none"); }
TEST(Threads, Races) { commit("race"); }

TEST(Death, OverrunIsSound) {
  for (const char* style : {"fast", "threadsafe"}) {
    testing::GTEST_FLAG(death_test_style) = style;
    EXPECT_DEATH(commit("overrun"), "heap-buffer-overflow");
  }
}
TEST(Death, OverflowIsSound) {
  for (const char* style : {"fast", "threadsafe"}) {
    testing::GTEST_FLAG(death_test_style) = style;
    EXPECT_EXIT((commit("overflow"), std::exit(0)), testing::ExitedWithCode(0), "integer overflow");
  }
}
TEST(Death, OverflowsAfterwardsInAFork) {
  EXPECT_DEATH(std::abort(), "");
  commit_in_fork("overflow");
}
