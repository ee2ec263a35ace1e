// Threading bugs in larger parts of programs. Nothing in the search was tuned on these.
#include <array>
#include <atomic>
#include <condition_variable>
#include <deque>
#include <future>
#include <list>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <semaphore>
#include <shared_mutex>
#include <string>

#include "twins.hpp"

namespace {

TWINS(StealOfTheLastItem) {
  const std::array<int, 4> items = {1, 2, 4, 8};
  std::atomic<int> top = 0;
  std::atomic<int> bottom = 4;
  std::atomic<int> sum = 0;
  const auto pop = [&] {
    const int last = --bottom;
    int first = top;
    bool has_it = first <= last;
    if (first == last)
      has_it = is_mended ? top.compare_exchange_strong(first, first + 1) : (++top, true);
    if (top > last) bottom = top.load();
    if (has_it) sum += items[static_cast<std::size_t>(last)];
  };
  on_threads(3, [&](int i) {
    for (int round = 0; i == 0 && round < 4; ++round) pop();
    int first = top;
    if (i > 0 && first < bottom && top.compare_exchange_strong(first, first + 1))
      sum += items[static_cast<std::size_t>(first)];
  });
  EXPECT_EQ(sum, 15);
}

TWINS(LinkedQueueLosesANode) {
  struct Node {
    std::atomic<Node*> next = nullptr;
  };
  std::array<Node, 7> nodes;
  std::atomic<Node*> tail = nodes.data();
  on_threads(3, [&](int i) {
    for (std::size_t round = 1; round <= 2; ++round) {
      Node* const node = &nodes[2 * static_cast<std::size_t>(i) + round];
      for (Node *last = tail, *next = nullptr;; last = tail, next = nullptr) {
        if (last->next.compare_exchange_strong(next, node)) {
          tail.compare_exchange_strong(last, node);
          break;
        }
        if (!is_mended) next->next = nullptr;
        tail.compare_exchange_strong(last, next);
      }
    }
  });
  int count = 0;
  for (const Node* node = nodes[0].next; node != nullptr && count < 9; node = node->next) ++count;
  EXPECT_EQ(count, 6);
}

TWINS(CacheEvictsWhatIsInUse) {
  std::mutex mutex;
  std::list<int> order;
  std::map<int, std::string> values;
  on_threads(3, [&](int thread) {
    for (int round = 0; round < 6; ++round) {
      const int key = (thread * 2 + round) % 5;
      Lock lock(mutex);
      if (values.try_emplace(key, std::to_string(key)).second) order.push_back(key);
      if (order.size() > 3) values.erase(order.front()), order.pop_front();
      if (!is_mended) lock.unlock(), lock.lock();
      EXPECT_TRUE(values.contains(key));
    }
  });
}

TWINS(ClosedChannelWakesOneReader) {
  std::mutex mutex;
  std::condition_variable changed;
  std::deque<int> items;
  bool is_closed = false;
  on_threads(4, [&](int i) {
    for (int item = 0; i == 0 && item <= 10; ++item) {
      const Lock lock(mutex);
      item < 10 ? items.push_back(item) : void(is_closed = true);
      is_closed&& is_mended ? changed.notify_all() : changed.notify_one();
    }
    while (i > 0) {
      Lock lock(mutex);
      changed.wait(lock, [&] { return is_closed || !items.empty(); });
      if (items.empty()) return;
      items.pop_front();
    }
  });
}

TWINS(NotifiesOnlyWhenItWasEmpty) {
  std::mutex mutex;
  std::condition_variable changed;
  int items = 0;
  on_threads(3, [&](int i) {
    for (int item = 0; i == 0 && item < 2; ++item) {
      const Lock lock(mutex);
      if (++items == 1 || is_mended) changed.notify_one();
    }
    Lock lock(mutex);
    changed.wait(lock, [&] { return i == 0 || items > 0; });
    if (i > 0) --items;
  });
}

TWINS(BarrierWithoutGenerations) {
  std::mutex mutex;
  std::condition_variable changed;
  int waiting = 0;
  int generation = 0;
  on_threads(3, [&](int) {
    for (int round = 0; round < 2; ++round) {
      Lock lock(mutex);
      const int own = generation;
      if (++waiting == 3) waiting = 0, ++generation, changed.notify_all();
      changed.wait(lock, [&] { return is_mended ? generation != own : waiting == 0; });
    }
  });
}

TWINS(TransfersAndAnAudit) {
  std::array<std::mutex, 4> mutexes;
  std::array<int, 4> balances = {50, 50, 50, 50};
  on_threads(4, [&](int thread) {
    for (std::size_t round = 0; thread < 3 && round < 8; ++round) {
      const std::size_t from = (round + static_cast<std::size_t>(thread)) % 4;
      const std::scoped_lock lock(mutexes[from], mutexes[(from + 1) % 4]);
      balances[from] -= thread + 1;
      balances[(from + 1) % 4] += thread + 1;
    }
    if (thread < 3) return;
    std::vector<Lock> held;
    int total = 0;
    for (std::size_t i = 0; i < 4; ++i) {
      if (!is_mended) held.clear();
      held.emplace_back(mutexes[i]);
      total += balances[i];
    }
    EXPECT_EQ(total, 200);
  });
}

TWINS(ObserverCallsBack) {
  std::mutex subject;
  std::mutex observer;
  int seen = 0;
  together({[&] {
              for (int round = 0; round < 20; ++round) {
                Lock lock(subject);
                if (is_mended) lock.unlock();
                const Lock inner(observer);
                ++seen;
              }
            },
            [&] {
              for (int round = 0; round < 20; ++round) {
                const Lock lock(observer);
                if (round == 17) const Lock inner(subject);
              }
            }});
}

TWINS(LoggerDropsItsLastLine) {
  std::mutex mutex;
  std::vector<std::string> pending;
  std::vector<std::string> written;
  std::atomic<bool> is_stopping = false;
  std::thread writer([&] {
    for (bool is_last = false; !is_last; std::this_thread::yield()) {
      if (is_mended) is_last = is_stopping;
      if (const Lock lock(mutex); true)
        written.insert(written.end(), pending.begin(), pending.end()), pending.clear();
      if (!is_mended) is_last = is_stopping;
    }
  });
  on_threads(2, [&](int) {
    for (int line = 0; line < 5; ++line) Lock{mutex}, pending.push_back(std::to_string(line));
  });
  is_stopping = true;
  writer.join();
  EXPECT_EQ(written.size(), 10U);
}

TWINS(ReaderSlipsPastAWriter) {
  std::atomic<int> readers = 0;
  std::atomic<bool> is_writing = false;
  std::array<int, 2> data = {};
  on_threads(4, [&](int i) {
    if (i == 0) {
      is_writing = true;
      while (readers > 0) std::this_thread::yield();
      data[0] = 1;
      data[1] = 1;
      is_writing = false;
      return;
    }
    for (bool has_entered = false; !has_entered;) {
      while (is_writing) std::this_thread::yield();
      ++readers;
      has_entered = !is_mended || !is_writing;
      if (!has_entered) --readers;
    }
    const int first = data[0];
    EXPECT_EQ(first, data[1]);
    --readers;
  });
}

TWINS(WeakReferenceRevivesTheDead) {
  std::atomic<int> count = 1;
  std::atomic<int> destroyed = 0;
  const auto release = [&] { destroyed += --count == 0 ? 1 : 0; };
  on_threads(4, [&](int i) {
    int seen = count;
    if (i > 0 && seen == 0) return;
    if (i > 0 && !is_mended) ++count;
    while (i > 0 && is_mended && !count.compare_exchange_weak(seen, seen + 1)) {
      if (seen == 0) return;
    }
    release();
  });
  EXPECT_EQ(destroyed, 1);
}

TWINS(TableGrowsUnderAWriter) {
  std::shared_mutex mutex;
  auto table = std::make_shared<std::array<std::atomic<int>, 32>>();
  on_threads(4, [&](int thread) {
    for (std::size_t i = 0; thread < 3 && i < 10; ++i) {
      std::shared_lock lock(mutex);
      const auto own = table;
      if (!is_mended) lock.unlock();
      (*own)[10 * static_cast<std::size_t>(thread) + i] = 1;
    }
    if (thread < 3) return;
    const std::unique_lock lock(mutex);
    const auto larger = std::make_shared<std::array<std::atomic<int>, 32>>();
    for (std::size_t i = 0; i < 32; ++i) (*larger)[i] = (*table)[i].load();
    table = larger;
  });
  EXPECT_EQ(std::accumulate(table->begin(), table->end(), 0), 30);
}

TWINS(ActorMissesItsMail) {
  std::atomic<int> mail = 0;
  std::atomic<bool> is_scheduled = false;
  std::atomic<int> handled = 0;
  on_threads(3, [&](int) {
    for (int round = 0; round < 3; ++round) {
      ++mail;
      for (bool again = true; again && !is_scheduled.exchange(true);
           again = is_mended && mail > 0) {
        while (const int taken = mail.exchange(0)) handled += taken;
        is_scheduled = false;
      }
    }
  });
  EXPECT_EQ(handled, 9);
}

TWINS(TimerFiresAfterItIsCancelled) {
  std::mutex mutex;
  std::condition_variable changed;
  bool is_cancelled = false;
  std::atomic<int> fired = 0;
  std::jthread timer([&] {
    Lock lock(mutex);
    while (!changed.wait_for(lock, 10ms, [&] { return is_cancelled; })) {
      if (!is_mended) lock.unlock();
      ++fired;
      if (!is_mended) lock.lock();
    }
  });
  std::this_thread::sleep_for(10ms);
  Lock{mutex}, is_cancelled = true;
  const int before = fired;
  timer.join();
  EXPECT_EQ(fired, before);
}

TWINS(ContinuationIsNeverRun) {
  std::atomic<bool> has_value = false;
  std::atomic<bool> has_continuation = false;
  std::atomic<int> runs = 0;
  auto producer = std::async(std::launch::async, [&] {
    const bool was_set = has_continuation;
    has_value = true;
    if (is_mended ? has_continuation.load() : was_set) runs |= 1;
  });
  has_continuation = true;
  if (has_value) runs |= 1;
  producer.get();
  EXPECT_EQ(runs, 1);
}

TWINS(ConnectionLentTwice) {
  std::counting_semaphore<3> free_count(3);
  std::array<std::atomic<bool>, 3> is_lent = {};
  std::array<std::atomic<int>, 3> users = {};
  on_threads(8, [&](int) {
    free_count.acquire();
    std::size_t i = 0;
    while (is_mended ? is_lent[i].exchange(true) : is_lent[i].load()) i = (i + 1) % 3;
    is_lent[i] = true;
    EXPECT_EQ(++users[i], 1);
    --users[i];
    is_lent[i] = false;
    free_count.release();
  });
}

}  // namespace
