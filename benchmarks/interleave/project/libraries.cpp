// Correct uses of Debian's concurrentqueue and Asio, which must pass every schedule.
#include <concurrentqueue/blockingconcurrentqueue.h>

#include <asio.hpp>
#include <atomic>
#include <future>

#include "twins.hpp"

namespace {

TEST(Library, QueueDeliversEachItemOnce) {
  moodycamel::ConcurrentQueue<int> queue;
  std::atomic<int> taken = 0;
  std::atomic<int> sum = 0;
  on_threads(4, [&](int i) {
    for (int item = 1; i < 2 && item <= 40; ++item) queue.enqueue(item);
    for (int item = 0; i >= 2 && taken < 80;) {
      if (queue.try_dequeue(item)) sum += item, ++taken;
    }
  });
  EXPECT_EQ(sum, 40 * 41);
}

TEST(Library, BlockingQueueWakesItsReaders) {
  moodycamel::BlockingConcurrentQueue<int> queue;
  std::atomic<int> sum = 0;
  on_threads(4, [&](int i) {
    for (int round = 1, item = 0; round <= 5; ++round) {
      if (i < 2) {
        queue.enqueue(round);
      } else {
        EXPECT_TRUE(queue.wait_dequeue_timed(item, 5s));
        sum += item;
      }
    }
  });
  EXPECT_EQ(sum, 30);
}

TEST(Library, PoolKeepsAStrandInOrder) {
  asio::thread_pool pool(3);
  auto strand = asio::make_strand(pool);
  std::vector<int> order;
  for (int i = 0; i < 5; ++i) asio::post(strand, [&order, i] { order.push_back(i); });
  std::future<int> answer = asio::post(pool, std::packaged_task<int()>([] { return 7; }));
  EXPECT_EQ(answer.get(), 7);
  pool.join();
  EXPECT_EQ(order, (std::vector{0, 1, 2, 3, 4}));
}

}  // namespace
