// TWINS(name) makes the test Bug.<name>, which has a threading bug, and its twin Mended.<name>.
#pragma once

#include <gtest/gtest.h>

#include <chrono>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#define TWINS(name)                  \
  void name(bool is_mended);         \
  TEST(Bug, name) { name(false); }   \
  TEST(Mended, name) { name(true); } \
  void name(bool is_mended)

using namespace std::chrono_literals;
using Lock = std::unique_lock<std::mutex>;

/// Runs `body` on `count` threads, each with its number, and waits for them.
inline void on_threads(int count, const std::function<void(int)>& body) {
  std::vector<std::thread> threads;
  threads.reserve(static_cast<std::size_t>(count));
  for (int i = 0; i < count; ++i) threads.emplace_back(body, i);
  for (std::thread& thread : threads) thread.join();
}

inline void together(const std::vector<std::function<void()>>& bodies) {
  on_threads(static_cast<int>(bodies.size()),
             [&](int i) { bodies[static_cast<std::size_t>(i)](); });
}

inline Lock lock_if(bool locks, std::mutex& mutex) { return locks ? Lock(mutex) : Lock(); }
