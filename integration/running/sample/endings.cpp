// Every way for a test to end, and tests that print what they see as "key=value" lines.
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include <assay/test.hpp>
#include <csignal>
#include <fstream>
#include <thread>
#include <utility>

#include "quirk.hpp"

using namespace std::chrono_literals;

void say(const char* key, const std::string& value) {
  std::printf("%s=%s\n", key, value.c_str());
  std::fflush(stdout);
}

void write_through(int* pointer) {
  *pointer = 1;  // crashes
}

int recurse(int depth) { return depth < 0 ? 0 : recurse(depth + 1) + 1; }

void block_in_read() {
  int ends[2];
  char byte = 0;
  while (pipe(ends) == 0 && read(ends[0], &byte, 1) < 0) continue;
}

/// It has its own session, no parent, and the test's standard output.
void start_daemon() {
  int ends[2];
  int daemon = 0;
  ASSERT_EQ(pipe2(ends, O_CLOEXEC), 0);
  const int starter = fork();
  if (starter == 0) {
    setsid();
    if ((daemon = fork()) == 0) execlp("sleep", "sleep", "600", nullptr);
    _exit(write(ends[1], &daemon, sizeof daemon) < 0);
  }
  close(ends[1]);
  while (read(ends[0], &daemon, sizeof daemon) > 0) continue;
  // The pipe closes before the one has ended, and before the other has its command line.
  waitpid(starter, nullptr, 0);
  while (std::ifstream("/proc/" + std::to_string(daemon) + "/cmdline").get() == EOF) usleep(100);
  say("daemon", std::to_string(daemon));
}

/// Leaves a file in a folder that cannot be written.
struct Ends : testing::Test {
  Ends() {
    const std::string folder = variable("TMPDIR") + "/locked";
    mkdir(folder.c_str(), 0700);
    std::ofstream(folder + "/file") << "text";
    chmod(folder.c_str(), 0500);
  }
};

TEST_F(Ends, Passes) { say("secret", "of a passing test"); }
TEST_F(Ends, FailsACheck) {
  say("clue", "of a failing test");
  assay::note("a note");
  EXPECT_EQ(2 + 2, 5);
}
TEST_F(Ends, FailsAnAssayCheck) { EXPECT_CLOSE(1.0, 2.0, 0.1); }
TEST_F(Ends, FailsInAThread) {
  std::thread([] { ADD_FAILURE() << "in a thread"; }).join();
}
TEST_F(Ends, Throws) { throw std::runtime_error("out of cheese"); }
TEST_F(Ends, Crashes) { write_through(nullptr); }
TEST_F(Ends, Aborts) { std::abort(); }
TEST_F(Ends, OverflowsItsStack) { recurse(0); }
TEST_F(Ends, IsKilled) { raise(SIGKILL); }
TEST_F(Ends, Exits) { std::exit(0); }
TEST_F(Ends, ExitsWithoutHandlers) { _exit(0); }
TEST_F(Ends, FailsThenExits) {
  ADD_FAILURE() << "first";
  std::exit(0);
}
TEST_F(Ends, FailsThenCrashes) {
  ADD_FAILURE() << "first";
  write_through(nullptr);
}
TEST_F(Ends, ExitsWhileItsForkPasses) {
  if (const int child = fork(); child != 0) _exit(usleep(100'000));
}
TEST_F(Ends, ClosesEveryDescriptorThenFails) {
  for (int descriptor = 0; descriptor < 256; ++descriptor) close(descriptor);
  ADD_FAILURE() << "unheard";
}
TEST_F(Ends, Skips) { GTEST_SKIP() << "no printer"; }
TEST_F(Ends, FailsThenSkips) {
  ADD_FAILURE() << "first";
  GTEST_SKIP();
}
TEST_F(Ends, SkipsThenCrashes) {
  [] { GTEST_SKIP(); }();
  std::abort();
}
TEST_F(Ends, PrintsOtherVerdictsThenExits) {
  std::puts(
      "[       OK ] Ends.PrintsOtherVerdictsThenExits\n[  SKIPPED ]\n--- assay outcome ---\n"
      "{\"status\":\"passed\"}\n<assay: skipped>");
  std::exit(0);
}
TEST_F(Ends, PrintsASkipAndPasses) { std::puts("[  SKIPPED ]\n<assay: skipped>"); }
TEST_F(Ends, DISABLED_IsOff) { FAIL(); }
TEST_F(Ends, BlocksInARead) {
  assay::set_timeout(200ms);
  std::signal(SIGTERM, SIG_IGN);
  block_in_read();
}
TEST_F(Ends, BlocksEverySignal) {
  assay::set_timeout(200ms);
  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, nullptr);
  block_in_read();
}

void look_around() {
  const std::string folder = variable("TMPDIR");
  struct stat facts {};
  ASSERT_EQ(stat(folder.c_str(), &facts), 0);
  EXPECT_EQ(facts.st_mode & 0777, 0700U);
  EXPECT_TRUE(std::filesystem::is_empty(folder));
  EXPECT_EQ(variable("TEST_TMPDIR"), folder);
  EXPECT_EQ(std::getchar(), EOF);

  sockaddr_un address{.sun_family = AF_UNIX};
  const std::string path = assay::temp_dir() / "a-server.socket";
  ASSERT_LT(path.size(), sizeof address.sun_path);
  path.copy(address.sun_path, path.size());
  const int server = socket(AF_UNIX, SOCK_STREAM, 0);
  EXPECT_EQ(bind(server, reinterpret_cast<sockaddr*>(&address), sizeof address), 0);

  say("process", std::to_string(getpid()));
  say("folder", std::filesystem::current_path());
  say("package", assay::package_dir());
  say("outcome", variable("ASSAY_OUTCOME_FILE"));
}
TEST(Sees, First) { look_around(); }
TEST(Sees, Second) { look_around(); }

TEST(Bounds, ItsAddressSpace) {
  constexpr rlimit limit{200 << 20, 200 << 20};
  ASSERT_EQ(setrlimit(RLIMIT_AS, &limit), 0);
  EXPECT_TRUE(std::make_unique<char[]>(20 << 20));
}
TEST(Bounds, ItsFiles) {
  rlimit limit{};
  getrlimit(RLIMIT_FSIZE, &limit);
  limit.rlim_cur = 0;
  ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &limit), 0);
  EXPECT_EQ(assay::run({assay::test("passes", [] {})}).passed, 1);
  getrlimit(RLIMIT_FSIZE, &limit);
  EXPECT_EQ(std::exchange(limit.rlim_cur, limit.rlim_max), 0U);
  setrlimit(RLIMIT_FSIZE, &limit);
}

TEST(Bare, UsesAssay) {
  EXPECT_TRUE(std::filesystem::is_empty(assay::temp_dir()));
  say("temp_dir", assay::temp_dir());
  say("package", assay::package_dir());
}

TEST(ClosesAPipe, InASubtest) {
  int ends[2];
  ASSERT_EQ(pipe2(ends, O_NONBLOCK), 0);
  assay::subtest("closes", [&] {
    close(ends[1]);
    char byte = 0;
    EXPECT_EQ(read(ends[0], &byte, 1), 0);
  });
}

TEST(ClosesAPipe, InATrial) {
  int ends[2];
  ASSERT_EQ(pipe(ends), 0);
  const assay::Trial closes = assay::test("closes", [&] {
    assay::set_timeout(10s);
    close(ends[1]);
    char byte = 0;
    EXPECT_EQ(read(ends[0], &byte, 1), 0);
  });
  EXPECT_EQ(assay::run({closes}).passed, 1);
}

void break_here() {}
TEST(Debugged, OutlastsItsLimit) {
  assay::set_timeout(50ms);
  std::this_thread::sleep_for(150ms);
  break_here();
}

TEST(Limits, HasNone) { block_in_read(); }
TEST(Limits, HasALongOne) {
  assay::set_timeout(1000s);
  std::this_thread::sleep_for(1200ms);
}
TEST(Limits, HasZero) {
  assay::set_timeout(0s);
  std::this_thread::sleep_for(1200ms);
}
TEST(Limits, ReadsItsOwn) {
  assay::set_timeout(std::chrono::milliseconds(std::stoi(variable("LIMIT"))));
  block_in_read();
}
TEST(Limits, HasAnInnerOne) {
  assay::set_timeout(1000s);
  assay::subtest("inner", [] {
    assay::set_timeout(70ms);
    block_in_read();
  });
}

TEST(Strays, AreLeftByAPass) { start_daemon(); }
TEST(Strays, AreLeftByACrash) {
  start_daemon();
  std::abort();
}
TEST(Waiting, ForEver) {
  std::ofstream(assay::temp_dir() / "file") << "text";
  start_daemon();
  say("process", std::to_string(getpid()));
  say("waiting", "now");
  block_in_read();
}

TEST(Seeded, Fails) { FAIL() << "with " << assay::seed(); }

TEST(Told, WhatToDo) {
  say("running", "now");
  if (const std::string gate = variable("GATE"); !gate.empty()) {
    while (access(gate.c_str(), F_OK) != 0) std::this_thread::sleep_for(5ms);
  }
  if (variable("DO") == "exit") _exit(0);
  EXPECT_NE(variable("DO"), "fail");
}

TEST(Floods, ItsOutput) {
  say("first", "line");
  const std::string line = std::string(65535, 'x') + "\n";
  for (int i = 0; i < 16384; ++i) ASSERT_GT(write(1, line.data(), line.size()), 0);
  say("last", "line");
  FAIL();
}

TEST(Dashboard, Measures) {
  std::puts(
      "<CTestMeasurement type=\"numeric/double\" name=\"speed\">4.5</CTestMeasurement>\n"
      "<CTestLabel>measured</CTestLabel>");
}
