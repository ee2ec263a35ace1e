// Each suite's name is its tests' right verdict. A test that passes first signs the ledger, so a
// pass that did not happen in this run shows.
#include <unistd.h>

#include <assay/property.hpp>
#include <assay/test.hpp>
#include <csignal>
#include <fstream>
#include <thread>

using namespace std::chrono_literals;
namespace fs = std::filesystem;

static void sign_ledger() {
  const testing::TestInfo* test = testing::UnitTest::GetInstance()->current_test_info();
  const std::string name = std::string(test->test_suite_name()) + "." + test->name();
  fs::create_directory(fs::path(std::getenv("STRESS_LEDGER")) / name);
}

[[noreturn]] static void hang() {
  for (;;) pause();
}

static void leave_files() {
  fs::create_directories(assay::temp_dir() / "locked");
  std::ofstream(assay::temp_dir() / "locked/file") << "text";
  fs::permissions(assay::temp_dir() / "locked", fs::perms::owner_read | fs::perms::owner_exec);
  std::ofstream(fs::temp_directory_path() / "loose") << "text";
}

static void leave_a_daemon() {
  if (fork() != 0) return;
  setsid();
  hang();
}

static void crash() { std::raise(SIGSEGV); }

TEST(Passes, AtOnce) { sign_ledger(); }
TEST(Passes, Slowly) { std::this_thread::sleep_for(100ms), sign_ledger(); }
TEST(Passes, LeavingFiles) { leave_files(), std::this_thread::sleep_for(50ms), sign_ledger(); }
TEST(Passes, LeavingADaemon) { leave_a_daemon(), sign_ledger(); }
TEST(Passes, Loudly) { std::puts(std::string(200000, 'x').c_str()), sign_ledger(); }
TEST(Passes, WithSubtests) {
  assay::subtest("first", [] {});
  assay::subtest("second", sign_ledger);
}
TEST_EACH(Passes, InRows, (int row), std::vector{0, 1, 2, 3, 4, 5, 6, 7}) {
  std::this_thread::sleep_for(row * 5ms);
  if (row == 7) sign_ledger();
}
TEST_PROPERTY(Passes, AsAProperty, (int)) { sign_ledger(); }

TEST(Skips, AtOnce) { GTEST_SKIP(); }

/// Its verdict changes from run to run, so one taken from an earlier run shows.
TEST(Flips, WithTheRound) {
  ASSERT_STREQ(std::getenv("STRESS_FLIP"), "pass");
  sign_ledger();
}

TEST(Fails, ACheck) { EXPECT_EQ(1, 2); }
TEST(Fails, Late) { std::this_thread::sleep_for(100ms), ADD_FAILURE(); }
TEST(Fails, Loudly) { ADD_FAILURE() << std::string(200000, 'x'); }
TEST(Fails, BeforeASkip) {
  ADD_FAILURE();
  GTEST_SKIP();
}
TEST(Fails, ByThrowing) { throw std::runtime_error("thrown"); }
TEST(Fails, ByExitingWithZero) { std::exit(0); }
TEST(Fails, AtExit) {
  std::atexit([] { std::_Exit(1); });
}
TEST(Fails, ByCrashing) { leave_files(), crash(); }
TEST(Fails, ByBeingKilled) { leave_a_daemon(), std::raise(SIGKILL); }
TEST(Fails, ByHanging) { assay::set_timeout(200ms), leave_files(), leave_a_daemon(), hang(); }
TEST(Fails, ByHangingDeaf) {
  assay::set_timeout(200ms);
  std::signal(SIGTERM, SIG_IGN);
  std::signal(SIGINT, SIG_IGN);
  hang();
}
TEST(Fails, InASubtest) {
  assay::subtest("exits", [] { std::_Exit(0); });
  assay::subtest("passes", [] {});
}
TEST_EACH(Fails, InTheLastRow, (int row), std::vector{0, 1, 2, 3}) {
  std::this_thread::sleep_for(row * 20ms);
  EXPECT_NE(row, 3);
}
TEST_PROPERTY(Fails, AsAProperty, (unsigned char number)) { EXPECT_LT(number, 10); }
