// Threading bugs of the classic kinds. The search was tuned on these.
#include "twins.hpp"

#include <array>
#include <atomic>
#include <barrier>
#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <latch>
#include <map>
#include <memory>
#include <mutex>
#include <semaphore>
#include <shared_mutex>
#include <thread>
#include <vector>

namespace {

// Lost updates.

TWINS(PlainCounter) {
  std::mutex mutex;
  int count = 0;
  on_threads(2, [&](int) {
    const Lock lock = lock_if(is_mended, mutex);
    ++count;
  });
  EXPECT_EQ(count, 2);
}

TWINS(LoadThenStore) {
  std::atomic<int> count = 0;
  on_threads(2, [&](int) { is_mended ? void(++count) : count.store(count.load() + 1); });
  EXPECT_EQ(count, 2);
}

TWINS(LockDroppedInBetween) {
  std::mutex mutex;
  int balance = 100;
  on_threads(2, [&](int) {
    Lock lock(mutex);
    const int seen = balance;
    if (!is_mended) {
      lock.unlock();
      lock.lock();
    }
    balance = seen + 10;
  });
  EXPECT_EQ(balance, 120);
}

TWINS(WriteUnderSharedLock) {
  std::shared_mutex mutex;
  int hits = 0;
  on_threads(3, [&](int) {
    is_mended ? mutex.lock() : mutex.lock_shared();
    ++hits;
    is_mended ? mutex.unlock() : mutex.unlock_shared();
  });
  EXPECT_EQ(hits, 3);
}

TWINS(TwoLocksForOneValue) {
  std::array<std::mutex, 2> mutexes;
  std::vector<int> items;
  items.reserve(8);
  on_threads(2, [&](int i) {
    const Lock lock(mutexes[is_mended ? 0 : static_cast<std::size_t>(i)]);
    items.push_back(i);
  });
  EXPECT_EQ(items.size(), 2U);
}

TWINS(RaceAfterMuchWork) {
  std::mutex mutex;
  long total = 0;
  int finished = 0;
  on_threads(3, [&](int) {
    for (int i = 0; i < 300; ++i) {
      const Lock lock(mutex);
      total += i;
    }
    const Lock lock = lock_if(is_mended, mutex);
    ++finished;
  });
  EXPECT_EQ(finished, 3);
}

TWINS(RaceAfterSleeps) {
  std::mutex mutex;
  int count = 0;
  on_threads(2, [&](int) {
    std::this_thread::sleep_for(20ms);
    const Lock lock = lock_if(is_mended, mutex);
    ++count;
  });
  EXPECT_EQ(count, 2);
}

TWINS(Maximum) {
  std::atomic<int> most = 0;
  on_threads(3, [&](int i) {
    int seen = most;
    if (!is_mended && seen < i + 1) most = i + 1;
    while (is_mended && seen < i + 1 && !most.compare_exchange_weak(seen, i + 1)) {
    }
  });
  EXPECT_EQ(most, 3);
}

// Check, then act.

TWINS(Overdraft) {
  std::mutex outer;
  std::atomic<int> balance = 100;
  on_threads(2, [&](int) {
    const Lock lock = lock_if(is_mended, outer);
    if (balance >= 80) balance -= 80;
  });
  EXPECT_EQ(balance, 20);
}

TWINS(LazyInstance) {
  std::once_flag once;
  std::atomic<bool> is_made = false;
  std::atomic<int> made = 0;
  const auto make = [&] {
    ++made;
    is_made = true;
  };
  on_threads(2, [&](int) { is_mended ? std::call_once(once, make) : is_made ? void() : make(); });
  EXPECT_EQ(made, 1);
}

TWINS(PopFromEmpty) {
  std::recursive_mutex mutex;
  std::deque<int> items = {1};
  const auto locked = [&](const auto& body) {
    const std::scoped_lock lock(mutex);
    return body();
  };
  const auto take = [&] {
    if (locked([&] { return items.empty(); })) return;
    locked([&] { return items.at(0), items.pop_front(); });
  };
  on_threads(2, [&](int) { is_mended ? locked(take) : take(); });
  EXPECT_TRUE(items.empty());
}

TWINS(PointerCleared) {
  int value = 7;
  std::atomic<int*> shared = &value;
  together({[&] {
              const int* const seen = shared;
              if (seen != nullptr) {
                EXPECT_EQ(*(is_mended ? seen : shared.load()), 7);
              }
            },
            [&] { shared = nullptr; }});
}

TWINS(CacheFilledTwice) {
  std::shared_mutex mutex;
  std::map<int, int> cache;
  int computed = 0;
  on_threads(2, [&](int) {
    if (const std::shared_lock lock(mutex); cache.contains(1)) return;
    const std::unique_lock lock(mutex);
    if (!is_mended || !cache.contains(1)) cache[1] = ++computed;
  });
  EXPECT_EQ(computed, 1);
}

TWINS(PublishedTooEarly) {
  std::atomic<bool> is_ready = false;
  int value = 0;
  together({[&] {
              if (!is_mended) is_ready = true;
              value = 42;
              is_ready = true;
            },
            [&] {
              while (!is_ready) {
              }
              EXPECT_EQ(value, 42);
            }});
}

TWINS(SpinLock) {
  std::atomic<bool> is_taken = false;
  std::atomic<int> inside = 0;
  on_threads(3, [&](int) {
    while (is_mended ? is_taken.exchange(true) : is_taken.load()) std::this_thread::yield();
    is_taken = true;
    EXPECT_EQ(++inside, 1);
    --inside;
    is_taken = false;
  });
}

TWINS(Peterson) {
  std::array<std::atomic<bool>, 2> wants = {};
  std::atomic<int> yielder = 0;
  std::atomic<int> inside = 0;
  on_threads(2, [&](int own) {
    const auto index = static_cast<std::size_t>(own);
    if (!is_mended) yielder = own;
    wants[index] = true;
    if (is_mended) yielder = own;
    while (wants[1 - index] && yielder == own) {
    }
    EXPECT_EQ(++inside, 1);
    --inside;
    wants[index] = false;
  });
}

// The order of locks.

TWINS(OppositeOrder) {
  std::mutex first;
  std::mutex second;
  on_threads(2, [&](int i) {
    const bool is_reversed = i == 1 && !is_mended;
    const Lock outer(is_reversed ? second : first);
    const Lock inner(is_reversed ? first : second);
  });
}

TWINS(FivePhilosophers) {
  std::array<std::mutex, 5> forks;
  on_threads(5, [&](int i) {
    Lock left(forks[static_cast<std::size_t>(i)], std::defer_lock);
    Lock right(forks[static_cast<std::size_t>(i + 1) % 5], std::defer_lock);
    if (is_mended) return std::lock(left, right);
    left.lock();
    right.lock();
  });
}

TWINS(StaticAndLock) {
  static std::mutex mutex;
  const auto instance = [] {
    static const int value = [] { return Lock(mutex), 1; }();
    return value;
  };
  together({[&] { instance(); },
            [&] {
              const Lock lock = lock_if(!is_mended, mutex);
              instance();
            }});
}

TWINS(JoinUnderLock) {
  std::mutex mutex;
  std::latch has_begun(1);
  std::thread worker([&] {
    has_begun.count_down();
    const Lock lock(mutex);
  });
  has_begun.wait();
  const Lock lock = lock_if(!is_mended, mutex);
  worker.join();
}

// Lost wake-ups.

TWINS(FlagSetWithoutLock) {
  std::mutex mutex;
  std::condition_variable changed;
  std::atomic<bool> is_done = false;
  together({[&] {
              Lock lock(mutex);
              changed.wait(lock, [&] { return is_done.load(); });
            },
            [&] {
              const Lock lock = lock_if(is_mended, mutex);
              is_done = true;
              changed.notify_one();
            }});
}

TWINS(LostWakeUpWithTimeout) {
  std::mutex mutex;
  std::condition_variable changed;
  bool is_done = false;
  together({[&] {
              Lock lock(mutex);
              if (!is_mended || !is_done) {
                EXPECT_EQ(changed.wait_for(lock, 200ms), std::cv_status::no_timeout);
              }
            },
            [&] {
              const Lock lock(mutex);
              is_done = true;
              changed.notify_one();
            }});
}

TWINS(StolenItem) {
  std::mutex mutex;
  std::condition_variable changed;
  int items = 0;
  on_threads(4, [&](int i) {
    Lock lock(mutex);
    if (i >= 2) return ++items, changed.notify_one();
    if (items == 0) changed.wait(lock);
    while (is_mended && items == 0) changed.wait(lock);
    EXPECT_GE(--items, 0);
  });
}

TWINS(OneConditionForBothEnds) {
  std::mutex mutex;
  std::condition_variable changed;
  bool is_full = false;
  on_threads(4, [&](int i) {
    const bool fills = i % 2 == 0;
    Lock lock(mutex);
    changed.wait(lock, [&] { return is_full != fills; });
    is_full = fills;
    is_mended ? changed.notify_all() : changed.notify_one();
  });
}

TWINS(AtomicNotifiedTooEarly) {
  std::atomic<int> state = 0;
  together({[&] {
              if (!is_mended) state.notify_all();
              state = 1;
              if (is_mended) state.notify_all();
            },
            [&] { state.wait(0); }});
}

TWINS(SpinsForALostCount) {
  std::atomic<int> arrived = 0;
  on_threads(2, [&](int) {
    is_mended ? void(++arrived) : arrived.store(arrived + 1);
    while (arrived < 2) std::this_thread::yield();
  });
}

// Latches, barriers, semaphores and futures.

TWINS(CountedDownTooEarly) {
  std::latch done(2);
  std::array<int, 2> results = {};
  on_threads(3, [&](int i) {
    if (i == 2) {
      done.wait();
      EXPECT_EQ(results[0] + results[1], 2);
      return;
    }
    if (!is_mended) done.count_down();
    results[static_cast<std::size_t>(i)] = 1;
    if (is_mended) done.count_down();
  });
}

TWINS(OneBarrierTooFew) {
  std::barrier phase(2);
  std::array<int, 2> cells = {};
  on_threads(2, [&](int i) {
    for (int round = 1; round <= 2; ++round) {
      cells[static_cast<std::size_t>(i)] = round;
      phase.arrive_and_wait();
      EXPECT_EQ(cells[static_cast<std::size_t>(1 - i)], round);
      if (is_mended) phase.arrive_and_wait();
    }
  });
}

TWINS(SlotReleasedTooEarly) {
  std::counting_semaphore<2> slots(2);
  std::atomic<int> users = 0;
  on_threads(4, [&](int) {
    slots.acquire();
    EXPECT_LE(++users, 2);
    if (!is_mended) slots.release();
    --users;
    if (is_mended) slots.release();
  });
}

TWINS(PromiseKeptTwice) {
  std::promise<int> winner;
  std::atomic<bool> has_winner = false;
  const auto finish = [&] {
    if (is_mended ? has_winner.exchange(true) : has_winner.load()) return;
    has_winner = true;
    winner.set_value(1);
  };
  auto other = std::async(std::launch::async, finish);
  finish();
  other.get();
  EXPECT_EQ(winner.get_future().get(), 1);
}

// Lock-free structures.

TWINS(AbaInAStack) {
  // The head is a node's index, and above it a count of the changes if it is mended.
  std::array<std::atomic<int>, 4> next = {0, 2, 3, 0};
  std::atomic<int> head = 1;
  const auto replace = [&](int& seen, int index) {
    return head.compare_exchange_strong(seen, index + (is_mended ? seen / 8 * 8 + 8 : 0));
  };
  const auto pop = [&] {
    int seen = head;
    while (!replace(seen, next[static_cast<std::size_t>(seen % 8)])) {
    }
    return seen % 8;
  };
  const auto push = [&](int index) {
    int seen = head;
    do {
      next[static_cast<std::size_t>(index)] = seen % 8;
    } while (!replace(seen, index));
  };
  std::array<int, 2> taken = {};
  together({[&] { taken[0] = pop(); },
            [&] {
              const int first = pop();
              taken[1] = pop();
              push(first);
            }});
  EXPECT_EQ(taken[0] + taken[1] + pop(), 6);
}

TWINS(QueueSlotNotYetFilled) {
  std::array<std::atomic<int>, 8> slots = {};
  std::atomic<std::size_t> tail = 0;
  on_threads(3, [&](int i) {
    for (std::size_t head = 0; i == 2 && head < 4; ++head) {
      while (is_mended ? slots[head] == 0 : tail <= head) std::this_thread::yield();
      EXPECT_NE(slots[head], 0);
    }
    for (int item = 1; i < 2 && item <= 2; ++item) slots[tail++] = item;
  });
}

TWINS(RingSlotFreedTooEarly) {
  std::array<int, 4> ring = {};
  std::atomic<std::size_t> head = 0;
  std::atomic<std::size_t> tail = 0;
  together({[&] {
              for (std::size_t i = 0; i < 12; ++i, ++tail) {
                while (i - head == ring.size()) std::this_thread::yield();
                ring[i % 4] = static_cast<int>(i);
              }
            },
            [&] {
              for (std::size_t i = 0; i < 12; ++i) {
                while (tail == i) std::this_thread::yield();
                if (!is_mended) ++head;
                EXPECT_EQ(ring[i % 4], static_cast<int>(i));
                if (is_mended) ++head;
              }
            }});
}

TWINS(SequenceLock) {
  std::atomic<int> version = 0;
  std::array<std::atomic<int>, 2> pair = {};
  together({[&] {
              for (int value = 1; value <= 2; ++value) {
                ++version;
                pair[0] = pair[1] = value;
                ++version;
              }
            },
            [&] {
              const int before = version;
              const int difference = pair[0] - pair[1];
              const int after = version;
              const bool is_whole =
                  before % 2 == 0 && (is_mended ? after == before : after % 2 == 0);
              EXPECT_TRUE(!is_whole || difference == 0);
            }});
}

TWINS(FreedByBothOwners) {
  std::atomic<int> owners = 2;
  std::atomic<int> frees = 0;
  on_threads(2, [&](int) {
    const int left = --owners;
    if ((is_mended ? left : owners.load()) == 0) ++frees;
  });
  EXPECT_EQ(frees, 1);
}

// A pool of threads, and shutting down.

class Pool {
 public:
  enum class Flaw { none, idle_while_busy, stops_without_lock, drops_tasks };

  explicit Pool(Flaw flaw) : flaw_(flaw) {
    for (std::thread& worker : workers_) worker = std::thread([this] { work(); });
  }
  ~Pool() {
    if (const Lock lock = lock_if(flaw_ != Flaw::stops_without_lock, mutex_); true)
      is_stopping_ = true;
    changed_.notify_all();
    for (std::thread& worker : workers_) worker.join();
  }
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;

  void add(std::function<void()> task) {
    const Lock lock(mutex_);
    tasks_.push_back(std::move(task));
    changed_.notify_all();
  }
  void wait_until_idle() {
    Lock lock(mutex_);
    changed_.wait(lock,
                  [&] { return tasks_.empty() && (busy_ == 0 || flaw_ == Flaw::idle_while_busy); });
  }

 private:
  void work() {
    for (Lock lock(mutex_);; --busy_, changed_.notify_all()) {
      changed_.wait(lock, [&] { return !tasks_.empty() || is_stopping_; });
      if (tasks_.empty() || (is_stopping_ && flaw_ == Flaw::drops_tasks)) return;
      const std::function<void()> task = std::move(tasks_.front());
      tasks_.pop_front();
      ++busy_;
      lock.unlock();
      task();
      lock.lock();
    }
  }

  Flaw flaw_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::function<void()>> tasks_;
  int busy_ = 0;
  std::atomic<bool> is_stopping_ = false;
  std::array<std::thread, 3> workers_;
};

TWINS(PoolIdleWhileBusy) {
  std::atomic<int> done = 0;
  Pool pool(is_mended ? Pool::Flaw::none : Pool::Flaw::idle_while_busy);
  for (int i = 0; i < 6; ++i) pool.add([&] { ++done; });
  pool.wait_until_idle();
  EXPECT_EQ(done, 6);
}

TWINS(PoolMissesItsStop) {
  Pool pool(is_mended ? Pool::Flaw::none : Pool::Flaw::stops_without_lock);
  for (int i = 0; i < 3; ++i) pool.add([] {});
  pool.wait_until_idle();
}

TWINS(PoolDropsALateTask) {
  std::atomic<int> done = 0;
  {
    Pool pool(is_mended ? Pool::Flaw::none : Pool::Flaw::drops_tasks);
    std::promise<void> has_begun;
    pool.add([&] {
      pool.add([&] { ++done; });
      has_begun.set_value();
    });
    has_begun.get_future().wait();
    pool.add([] {});
    if (is_mended) pool.wait_until_idle();
  }
  EXPECT_EQ(done, 1);
}

TWINS(CallbackAfterUnsubscribing) {
  std::mutex mutex;
  bool is_subscribed = true;
  std::atomic<bool> is_destroyed = false;
  together({[&] {
              Lock lock(mutex);
              if (!is_subscribed) return;
              if (!is_mended) lock.unlock();
              EXPECT_FALSE(is_destroyed);
            },
            [&] {
              if (const Lock lock(mutex); true) is_subscribed = false;
              is_destroyed = true;
            }});
}

TWINS(DetachedThreadOutlivesItsOwner) {
  struct Shared {
    std::promise<void> done;
    std::unique_ptr<int> result = std::make_unique<int>(0);
  };
  const auto shared = std::make_shared<Shared>();
  std::future<void> done = shared->done.get_future();
  std::thread([shared, is_mended] {
    if (!is_mended) shared->done.set_value();
    *shared->result = 1;
    if (is_mended) shared->done.set_value();
  }).detach();
  done.wait();
  shared->result.reset();
  std::this_thread::sleep_for(1ms);
}

// Many threads.

TWINS(OneReaderAmongWriters) {
  std::mutex mutex;
  int first = 0;
  int second = 0;
  on_threads(13, [&](int i) {
    const Lock lock = lock_if(is_mended, mutex);
    if (i == 12) {
      EXPECT_EQ(first, second);
      return;
    }
    first = 1;
    second = 1;
  });
}

TWINS(TwoStagesAmongMany) {
  std::mutex first_lock;
  std::mutex second_lock;
  int first = 0;
  int second = 0;
  on_threads(21, [&](int i) {
    Lock outer(first_lock);
    if (i < 20) first = 1;
    const int seen = first;
    if (!is_mended) outer.unlock();
    const Lock inner(second_lock);
    if (i < 20) second = seen + 1;
    EXPECT_TRUE(seen == 0 || second == 2);
  });
}

TWINS(OneCarelessThreadOfSixteen) {
  std::mutex mutex;
  int count = 0;
  on_threads(16, [&](int i) {
    for (int round = 0; round < 5; ++round) {
      const Lock lock = lock_if(is_mended || i != 11 || round != 3, mutex);
      ++count;
    }
  });
  EXPECT_EQ(count, 80);
}

}  // namespace
