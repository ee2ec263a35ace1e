#include <gtest/gtest.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "quirk.hpp"

#include "temp_folder.hpp"

int main(int argc, char** argv) {
  if (has_quirk("main_restarts") && variable("RESTARTED").empty()) {
    setenv("RESTARTED", "yes", 1);
    execv(argv[0], argv);
  }
  testing::InitGoogleTest(&argc, argv);
  if (int ending = 0; has_quirk("main_forks") && fork() != 0) {
    wait(&ending);
    if (WIFSIGNALED(ending)) std::raise(WTERMSIG(ending));
    return WEXITSTATUS(ending);
  }
  if (has_quirk("main_runs_twice") && RUN_ALL_TESTS() == 0) setenv("QUIRK", "test_exits", 1);
  const std::string folder = temp_folder() + "/of-main";
  mkdir(folder.c_str(), 0700);
  std::printf("main=%d\n", getpid());
  const int status = RUN_ALL_TESTS();
  if (testing::UnitTest::GetInstance()->total_test_count() == 1) return 4;
  rmdir(folder.c_str());
  if (has_quirk("main_fails") && !testing::GTEST_FLAG(list_tests)) return 3;
  return has_quirk("main_hides_failure") || has_quirk("listener_throws") ? 0 : status;
}
