// A catalogue of statics. Each is right in a process of its own, and wrong in a fork. STATICS names
// those that a suite has.
#include <fcntl.h>
#include <gtest/gtest.h>
#include <netinet/in.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/sem.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <fstream>
#include <functional>
#include <map>
#include <mutex>
#include <random>
#include <set>
#include <shared_mutex>
#include <thread>

#include "catalogue.hpp"

namespace {

using Check = std::function<void()>;
using namespace std::chrono_literals;

/// No other test of the suite has had this value.
void expect_own(const std::string& kind, unsigned long long value) {
  const std::string mark = variable("MARKS") + '/' + kind + std::to_string(value);
  EXPECT_EQ(mkdir(mark.c_str(), 0700), 0) << mark;
}

template <class Number>
Check own(const char* kind, Number value) {
  return [=] { expect_own(kind, static_cast<unsigned long long>(value)); };
}

Check fills_and_keeps(int protection, int sharing, int advice) {
  auto* const page =
      static_cast<int*>(mmap(nullptr, 4096, protection, sharing | MAP_ANONYMOUS, -1, 0));
  if (protection != PROT_NONE) *page = 1;
  if (advice != 0) madvise(page, 4096, advice);
  return [=] {
    mprotect(page, 4096, PROT_READ | PROT_WRITE);
    EXPECT_EQ((*page)++, protection == PROT_NONE ? 0 : 1);
  };
}

std::vector<Check>& at_exit() {
  static struct Undoing {
    std::vector<Check> steps;
    ~Undoing() {
      for (const Check& step : steps) step();
    }
  } undoing;
  return undoing.steps;
}

Check owns_folder(const std::string& folder) {
  at_exit().emplace_back([=] { rmdir(folder.c_str()); });
  return [=] { EXPECT_EQ(access(folder.c_str(), F_OK), 0); };
}

const std::map<std::string, std::function<Check()>> catalogue = {
    {"containers",
     [] {
       auto words = std::make_shared<std::set<std::string>>();
       for (int i = 0; i < 20'000; ++i) words->insert(std::string(40, 'x') + std::to_string(i));
       return [=] { EXPECT_TRUE(words->insert(std::string(1 << 20, 'y')).second); };
     }},
    {"fork_handler",
     [] {
       static int forks = 0;
       pthread_atfork([] { ++forks; }, nullptr, [] { ++forks; });
       return [] { EXPECT_EQ(forks, 0); };
     }},
    {"temp_dir",
     [] {
       const std::string file =
           (std::getenv("TMPDIR") ? std::getenv("TMPDIR") : "/tmp") + std::string("/once");
       return [=] { EXPECT_EQ(mkdir(file.c_str(), 0700), 0); };
     }},
    {"kept_folder",
     [] {
       std::string folder = variable("MARKS") + "/out-XXXXXX";
       mkdtemp(folder.data());
       return [=] { EXPECT_EQ(mkdir((folder + "/f").c_str(), 0700), 0); };
     }},
    {"pid", [] { return [process = getpid()] { EXPECT_EQ(process, getpid()); }; }},
    {"pid_folder",
     [] {
       const std::string folder = variable("MARKS") + "/scratch" + std::to_string(getpid());
       mkdir(folder.c_str(), 0700);
       return owns_folder(folder);
     }},
    {"new_tmpdir",
     [] {
       std::string folder = variable("MARKS") + "/tmp-XXXXXX";
       setenv("TMPDIR", mkdtemp(folder.data()), 1);
       return owns_folder(folder);
     }},
    {"port",
     [] {
       const int listener = socket(AF_INET, SOCK_STREAM, 0);
       sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
       bind(listener, reinterpret_cast<sockaddr*>(&address), sizeof address);
       struct stat status {};
       fstat(listener, &status);
       close(listener);
       return own("socket", status.st_ino);
     }},
    {"steady_clock",
     [] { return own("steady", std::chrono::steady_clock::now().time_since_epoch().count()); }},
    {"time",
     [] {
       // The coarse clock, as `time` reads it, needs no instruction of the processor's.
       timespec start{};
       clock_gettime(CLOCK_MONOTONIC_COARSE, &start);
       return [=] {
         expect_own("coarse" + std::to_string(getppid()),
                    start.tv_sec * 1'000'000'000 + start.tv_nsec);
         std::this_thread::sleep_for(15ms);
       };
     }},
    {"cpu_clock", [] { return [start = clock()] { EXPECT_GE(clock(), start); }; }},
#ifdef __x86_64__
    {"time_stamp", [] { return own("stamp", __builtin_ia32_rdtsc()); }},
#endif
    {"random_device",
     [] {
       std::random_device device;
       return own("device", (std::uint64_t{device()} << 32) + device());
     }},
    {"getrandom",
     [] {
       std::uint64_t value = 0;
       getrandom(&value, sizeof value, 0);
       return own("random", value);
     }},
    {"outcome_variable",
     [] {
       return [file = variable("ASSAY_OUTCOME_FILE")] {
         EXPECT_EQ(file, variable("ASSAY_OUTCOME_FILE"));
       };
     }},
    {"semaphore",
     [] {
       const int set = semget(IPC_PRIVATE, 1, 0600);
       at_exit().emplace_back([=] { semctl(set, 0, IPC_RMID); });
       return [=] {
         EXPECT_EQ(semctl(set, 0, GETVAL), 0);
         semctl(set, 0, IPC_RMID);
       };
     }},
    {"recursive_mutex",
     [] {
       auto mutex = std::make_shared<std::recursive_mutex>();
       mutex->lock();
       return [=] { EXPECT_TRUE(mutex->try_lock()); };
     }},
    {"shared_mutex",
     [] {
       static std::shared_mutex mutex;
       mutex.lock();
       return [] {
         mutex.unlock();
         EXPECT_TRUE(mutex.try_lock());
       };
     }},
    {"dont_fork", [] { return fills_and_keeps(PROT_WRITE, MAP_PRIVATE, MADV_DONTFORK); }},
    {"wipe_on_fork", [] { return fills_and_keeps(PROT_WRITE, MAP_PRIVATE, MADV_WIPEONFORK); }},
    {"closed_mapping", [] { return fills_and_keeps(PROT_NONE, MAP_SHARED, 0); }},
    {"subreaper",
     [] {
       prctl(PR_SET_CHILD_SUBREAPER, 1);
       return [] {
         int is_one = 0;
         prctl(PR_GET_CHILD_SUBREAPER, &is_one);
         EXPECT_EQ(is_one, 1);
       };
     }},
    {"stdin",
     [] {
       freopen(__FILE__, "r", stdin);
       return [] { EXPECT_EQ(lseek(STDIN_FILENO, 1, SEEK_CUR), 1); };
     }},
    {"alarm",
     [] {
       alarm(1000);
       return [] { EXPECT_GT(alarm(0), 0U); };
     }},
};

const std::vector<Check> checks = [] {
  std::vector<Check> made;
  for (const auto& [name, make] : catalogue) {
    if (is_chosen("STATICS", name)) made.push_back(make());
  }
  return made;
}();

/// A leak checker of the kind that only speaks in the process that it was made in.
struct LeakChecker {
  int process = is_chosen("STATICS", "leak_checker") ? getpid() : 0;
  ~LeakChecker() {
    if (has_leaked && process == getpid()) _exit(1);
  }
} leak_checker;

}  // namespace

void check_statics() {
  for (const Check& check : checks) check();
}
