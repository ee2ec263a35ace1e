// run_program against the least that starts a program: posix_spawn and waitpid, with its output
// thrown away. They take turns, so that both see the same machine.
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <assay/integration.hpp>
#include <cstdlib>
#include <fstream>

namespace {

template <class F>
double microseconds_for(F action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start)
      .count();
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

TEST(Spawning, Costs) {
  std::string path = assay::program_path("greet");
  char* const arguments[] = {path.data(), nullptr};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, open("/dev/null", O_WRONLY), STDOUT_FILENO);

  std::vector<double> bare;
  std::vector<double> ours;
  for (int turn = 0; turn < 2000; ++turn) {
    bare.push_back(microseconds_for([&] {
      pid_t id = 0;
      ASSERT_EQ(posix_spawn(&id, path.c_str(), &actions, nullptr, arguments, environ), 0);
      waitpid(id, nullptr, 0);
    }));
    ours.push_back(
        microseconds_for([] { ASSERT_EQ(assay::run_program("greet").out, "hello, world\n"); }));
  }
  std::ofstream(std::getenv("RESULT_FILE"))
      << median(ours) / 1e6 << ' ' << median(bare) / 1e6 << '\n';
}

}  // namespace
