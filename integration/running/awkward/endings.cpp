// A catalogue of ways for a test to end. Each name starts with its verdict.
#include <gtest/gtest.h>
#include <sys/auxv.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "catalogue.hpp"

namespace {

struct Ending : testing::Test {
  void SetUp() override {
    // The kernel gives each exec these bytes, and a fork has its parent's.
    std::printf("start=%lu\n", *reinterpret_cast<unsigned long*>(getauxval(AT_RANDOM)));
    check_statics();
  }
};

int status_of_fork(void (*body)()) {
  std::fflush(stdout);
  if (fork() == 0) body(), _exit(0);
  int status = 0;
  wait(&status);
  return status;
}

/// Passes or fails by what this same test does in a process that is started with its arguments.
void ask_a_copy(bool copy_passes) {
  if (!variable("IS_COPY").empty()) _exit(copy_passes ? 0 : 1);
  const auto start_copy = [] {
    std::vector<std::string> words = testing::internal::GetArgvs();
    std::vector<char*> argv;
    for (std::string& word : words) argv.push_back(word.data());
    argv.push_back(nullptr);
    setenv("IS_COPY", "yes", 1);
    unsetenv("STATICS");
    execv("/proc/self/exe", argv.data());
  };
  EXPECT_EQ(status_of_fork(start_copy), 0);
}

TEST_F(Ending, PassesPlainly) {}
TEST_F(Ending, PassesByItsCopy) { ask_a_copy(true); }
TEST_F(Ending, FailsByItsCopy) { ask_a_copy(false); }
TEST_F(Ending, PassesADeathTest) { EXPECT_DEATH(std::abort(), ""); }
TEST_F(Ending, PassesThoughADeathTestFailsACheck) {
  EXPECT_DEATH(
      {
        ADD_FAILURE();
        std::abort();
      },
      "");
}
TEST_F(Ending, SkipsItself) { GTEST_SKIP(); }
TEST_F(Ending, FailsACheck) { EXPECT_EQ(1, 2); }
TEST_F(Ending, FailsACheckInAFork) {
  status_of_fork([] { EXPECT_EQ(1, 2); });
}
TEST_F(Ending, FailsByAThrow) { throw 1; }
TEST_F(Ending, FailsByAnExit) { std::exit(0); }
TEST_F(Ending, FailsByAnImmediateExit) { _exit(0); }
TEST_F(Ending, FailsByASignal) { std::raise(SIGTERM); }
TEST_F(Ending, FailsAtExit) {
  std::atexit([] { _exit(3); });
}
TEST_F(Ending, FailsByALeak) {
  has_leaked = true;
  EXPECT_TRUE(is_chosen("STATICS", "leak_checker"));
}

struct Arguments : Ending, testing::WithParamInterface<std::string> {};
TEST_P(Arguments, PassesWithThem) { EXPECT_EQ(GetParam(), testing::internal::GetArgvs().at(0)); }
INSTANTIATE_TEST_SUITE_P(Ending, Arguments, testing::Values(testing::internal::GetArgvs().at(0)));

}  // namespace
