// A timer of Assay's own is a thread here.
#include <condition_variable>
#include <mutex>

#include "../process_calls.hpp"
#include "assay/base/time.hpp"
#include "assay/system/signals.hpp"
#include "assay/system/threads.hpp"

namespace assay::detail::os {

namespace {

class Alarm {
 public:
  Alarm() {
    start_background_thread([this] { keep_time(); }).detach();
  }

  void set(std::optional<Clock::time_point> due) {
    const std::scoped_lock lock(mutex_);
    due_ = due;
    changed_.notify_one();
  }

 private:
  void keep_time() {
    std::unique_lock lock(mutex_);
    while (!due_ || Clock::now() < *due_)
      changed_.wait_until(lock, due_.value_or(Clock::now() + std::chrono::hours(1)));
    stop_thread(thread_);
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<Clock::time_point> due_;
  std::uintptr_t thread_ = own_thread();
};

}  // namespace

void stop_after(std::chrono::milliseconds delay) {
  static Alarm* alarm = nullptr;  // Never destroyed, as its thread is not.
  if (delay.count() > 0 && alarm == nullptr) alarm = new Alarm();
  if (alarm != nullptr)
    alarm->set(delay.count() > 0 ? std::optional(Clock::now() + delay) : std::nullopt);
}

}  // namespace assay::detail::os
