// Calm.* must pass every schedule, Found.* must fail one, and Skipped.* cannot be controlled.
#include <gmock/gmock.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/socket.h>
#include <unistd.h>

#include <assay/assay.hpp>
#include <atomic>
#include <condition_variable>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <future>
#include <mutex>
#include <shared_mutex>
#include <thread>

int add_to_tally(int amount);

namespace {

using namespace std::chrono_literals;
using std::chrono::steady_clock;

template <class Body>
void twice_at_once(const Body& body) {
  const std::jthread other(body);
  body();
}

TEST(Calm, SleepsAnHourForNothing) {
  const auto start = steady_clock::now();
  const std::time_t date = std::time(nullptr);
  twice_at_once([] { std::this_thread::sleep_for(1h); });
  EXPECT_GE(steady_clock::now() - start, 1h);
  EXPECT_LT(steady_clock::now() - start, 1h + 10ms);
  EXPECT_GE(std::time(nullptr) - date, 3599);
}

TEST(Calm, WaitsOutEachKindOfTimeout) {
  std::timed_mutex mutex;
  std::shared_timed_mutex shared;
  std::promise<void> never;
  const std::scoped_lock lock(mutex, shared);
  std::jthread([&] {
    const auto start = steady_clock::now();
    EXPECT_FALSE(mutex.try_lock_for(10s));
    EXPECT_FALSE(shared.try_lock_shared_until(std::chrono::system_clock::now() + 10s));
    EXPECT_EQ(never.get_future().wait_for(10s), std::future_status::timeout);
    std::mutex own;
    std::unique_lock held(own);
    EXPECT_FALSE(std::condition_variable_any().wait_for(held, 10s, [] { return false; }));
    EXPECT_GE(steady_clock::now() - start, 40s);
  }).join();
}

TEST(Calm, GivesLongWorkItsGenerousTimeout) {
  const std::atomic<bool> is_cancelled = false;
  auto sum = std::async(std::launch::async, [&] {
    long total = 0;
    for (int i = 0; i < 30'000 && !is_cancelled; ++i) total += i;
    return total;
  });
  EXPECT_EQ(sum.wait_for(5s), std::future_status::ready);
}

TEST(Calm, WorksUntilASleeperStopsIt) {
  long rounds = 0;
  std::jthread worker([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) ++rounds;
  });
  std::this_thread::sleep_for(30s);
  worker = {};
  EXPECT_GT(rounds, 0);
}

TEST(Calm, SpinsOnTheClockAndOnAPlainFlag) {
  volatile bool is_set = false;
  const std::jthread setter([&] {
    for (const auto end = steady_clock::now() + 20s; steady_clock::now() < end;) {
    }
    is_set = true;
  });
  while (!is_set) {
  }
}

TEST(Calm, LeavesDetachedThreadsRunning) {
  static std::atomic<int> beats = 0;
  std::thread([] {
    for (;; ++beats) std::this_thread::sleep_for(1ms);
  }).detach();
  std::thread([] { std::promise<void>().get_future().wait(), pause(); }).detach();
  while (beats < 3) std::this_thread::yield();
}

struct Listener {
  MOCK_METHOD(int, hear, (int));
};

TEST(Calm, CallsAMockFromTwoThreads) {
  Listener listener;
  std::atomic<int> sum = 0;
  EXPECT_CALL(listener, hear(testing::Gt(0))).Times(2).WillRepeatedly([&](int n) {
    return sum += n;
  });
  twice_at_once([&] { listener.hear(2); });
  EXPECT_EQ(sum, 4);
}

TEST(Calm, RunsDestructorsOfThreadsAndInitialisesOnce) {
  static std::mutex mutex;
  static int count = 0;
  struct Farewell {
    ~Farewell() { std::scoped_lock{mutex}, ++count; }
  };
  std::once_flag once;
  const auto body = [&] {
    thread_local const Farewell farewell;
    static const int first = (std::scoped_lock{mutex}, ++count);
    try {
      std::call_once(once, [] { throw std::runtime_error("again"); });
    } catch (const std::runtime_error&) {
      EXPECT_EQ(first, 1);
    }
  };
  std::jthread([&] { twice_at_once(body); }).join();
  EXPECT_EQ(count, 3);
}

TEST(Calm, UsesPosixThreads) {
  pthread_barrier_t barrier;
  pthread_barrier_init(&barrier, nullptr, 2);
  sem_t done;
  sem_init(&done, 0, 0);
  pthread_mutex_t checked = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
  std::atomic<int> leaders = 0;
  twice_at_once([&] {
    for (int round = 0; round < 2; ++round) leaders += pthread_barrier_wait(&barrier) != 0 ? 1 : 0;
    pthread_mutex_lock(&checked);
    EXPECT_EQ(pthread_mutex_lock(&checked), EDEADLK);
    pthread_mutex_unlock(&checked);
    sem_post(&done);
    sem_wait(&done);
  });
  EXPECT_EQ(leaders, 2);
  EXPECT_EQ(pthread_barrier_destroy(&barrier), 0);
}

TEST(Calm, LetsAPollTimeOut) {
  twice_at_once([] { EXPECT_EQ(poll(nullptr, 0, 1), 0); });
}

TEST(Calm, FindsItsFolderEmpty) {
  const std::string file = std::filesystem::temp_directory_path() / "made";
  EXPECT_FALSE(std::ifstream(file).is_open());
  twice_at_once([&] { std::ofstream(file) << "x"; });
}

TEST(Calm, DiesInADeathTest) {
  twice_at_once([] {});
  EXPECT_DEATH(twice_at_once([] { std::abort(); }), "");
}

TEST_PROPERTY(Calm, AddsAnyNumbers, (short first, short second)) {
  std::atomic<int> sum = first;
  twice_at_once([&] { sum += second; });
  EXPECT_EQ(sum, first + 2 * second);
}

/// Its thread is there before the test, and is told to end only after it.
struct Found : testing::Test {
  static void SetUpTestSuite() {
    worker = std::thread([] {
      is_wanted.wait(false);
      ++count;
      is_done = true;
    });
  }
  static void TearDownTestSuite() {
    is_wanted = true;
    is_wanted.notify_one();
    worker.join();
  }
  static inline std::thread worker;
  static inline std::atomic<bool> is_wanted = false;
  static inline std::atomic<bool> is_done = false;
  static inline int count = 0;
};

TEST_F(Found, WithTheSuitesThread) {
  is_wanted = true;
  is_wanted.notify_one();
  ++count;
  while (!is_done) std::this_thread::yield();
  EXPECT_EQ(count, 2);
}

TEST(FoundIn, ASharedLibrary) {
  twice_at_once([] { add_to_tally(1); });
  EXPECT_EQ(add_to_tally(0), 2);
}

TEST_EACH(FoundIn, ARow, (int threads), std::vector{1, 2}) {
  int count = 0;
  threads == 1 ? std::jthread([&] { count += 2; }).join() : twice_at_once([&] { ++count; });
  assay::subtest("count", [&] { EXPECT_EQ(count, 2); });
}

TEST_PROPERTY(FoundIn, AProperty, (const std::vector<int>& amounts)) {
  std::atomic<int> large = 0;
  int expected = 0;
  for (const int amount : amounts) expected += amount >= 100 ? 2 : 0;
  twice_at_once([&] {
    for (const int amount : amounts) {
      if (amount >= 100) large = large + 1;
    }
  });
  EXPECT_EQ(large, expected);
}

TEST(Skipped, StartsNoThread) { std::this_thread::sleep_for(1h); }

TEST(Skipped, ReadsAPipe) {
  std::array<int, 2> ends = {};
  ASSERT_EQ(pipe(ends.data()), 0);
  const std::jthread writer([&] { EXPECT_EQ(write(ends[1], "x", 1), 1); });
  char byte = 0;
  EXPECT_EQ(read(ends[0], &byte, 1), 1);
}

TEST(Skipped, PollsAPipeBriefly) {
  std::array<int, 2> ends = {};
  ASSERT_EQ(pipe(ends.data()), 0);
  const std::jthread writer([&] { EXPECT_EQ(write(ends[1], "x", 1), 1); });
  pollfd reader{ends[0], POLLIN, 0};
  EXPECT_EQ(poll(&reader, 1, 50), 1);
}

TEST(Skipped, ReadsASocketBriefly) {
  std::array<int, 2> ends = {};
  ASSERT_EQ(socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()), 0);
  const timeval limit{0, 50'000};
  ASSERT_EQ(setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit), 0);
  const std::jthread writer([&] { EXPECT_EQ(write(ends[1], "x", 1), 1); });
  char byte = 0;
  EXPECT_EQ(read(ends[0], &byte, 1), 1);
}

TEST(Skipped, TimesAChildProcess) {
  twice_at_once([] {});
  const auto start = std::chrono::steady_clock::now();
  EXPECT_EQ(std::system("sleep 0.02"), 0);
  EXPECT_GE(std::chrono::steady_clock::now() - start, std::chrono::milliseconds(20));
}

TEST(Skipped, WaitsForASignal) {
  static sem_t rung;
  sem_init(&rung, 0, 0);
  std::signal(SIGALRM, [](int) { sem_post(&rung); });
  alarm(30);
  std::jthread([] {
    while (sem_wait(&rung) != 0) {
    }
  }).join();
}

}  // namespace
