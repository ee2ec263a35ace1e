#include <gtest/gtest.h>

#include <atomic>
#include <thread>

static std::atomic<int> requests(0);
static std::atomic<int> answers(0);

// Hangs in a process that was forked after main started its thread.
static int ask() {
  const int request = ++requests;
  while (answers != request) std::this_thread::yield();
  return request;
}

TEST(Threaded, Passes) { EXPECT_GT(ask(), 0); }
TEST(Threaded, Fails) { EXPECT_LT(ask(), 0); }

int main(int argc, char** argv) {
  std::atomic<bool> done(false);
  std::thread server([&] {
    for (; !done; std::this_thread::yield()) answers = requests.load();
  });
  testing::InitGoogleTest(&argc, argv);
  const int status = RUN_ALL_TESTS();
  done = true;
  server.join();
  return status;
}
