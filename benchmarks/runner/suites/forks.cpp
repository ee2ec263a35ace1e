// The least that a process for each test can cost: this only forks, runs one test and exits. It has
// no other tests, and no supervisor, folder or outcome.
#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

TEST(Suite, Adds) { EXPECT_EQ(1 + 2, 2 + 1); }

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  const bool is_second_job = fork() == 0;
  for (int i = 0; i < COUNT / 2; ++i) {
    const pid_t test = fork();
    if (test == 0) return RUN_ALL_TESTS();
    waitpid(test, nullptr, 0);
  }
  if (!is_second_job) wait(nullptr);
}
