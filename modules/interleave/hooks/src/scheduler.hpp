// Lets one thread run at a time. Control begins at the process's first thread, sleep or timed wait.
// Only the thread that has the turn touches this state, so it needs no lock.
#pragma once

#include "assay/base/compiler.hpp"
#include "assay/base/own_work.hpp"
#include "chooser.hpp"
#include "races.hpp"
#include "timeline.hpp"

namespace assay::detail::interleave {

/// Null on a thread that is not controlled.
ASSAY_DETAIL_HOOK_VARIABLE inline thread_local Thread* own_thread = nullptr;

class Scheduler {
 public:
  /// Takes control of the calling thread, if this process has a script.
  void begin();
  bool is_on() const { return running_ != nullptr; }
  /// In a fork.
  void let_go() { running_ = own_thread = nullptr; }

  Thread& add_thread(Thread* parent);
  void forget(Thread& thread);
  Thread* thread_of(pthread_t handle) const;
  static void wait_for_turn(Thread& self);
  void end(Thread& self);

  /// A plain access. Nearly all of a run's time is spent here.
  void access(Thread& self, const void* code, const void* address, std::size_t size, bool writes);
  /// Any other step, before it is taken. Another thread may get the turn here.
  void step(Thread& self, Step step, ThreadId other = no_thread);
  /// The same, for one that has been taken.
  void step_after(Thread& self, Step step, ThreadId other);
  /// A step that a loop may repeat while it waits, and at which no other switch is of use.
  void poll(Thread& self, Step step);
  void yield(Thread& self, Step step);
  /// Until another thread wakes those that wait on `self.next.object`. False at the deadline.
  bool wait(Thread& self, Moment deadline = never);
  /// Gives how many it woke. The order is that of their arrival, unless the schedule says not.
  int wake(Thread& self, const volatile void* object, int most = INT32_MAX);

  std::size_t count_waiters(const volatile void* object);

  Note totals() const;

  Timeline time;
  Races races;

 private:
  void check_turn(Thread& self);
  void offer(Thread& self, Occasion occasion);
  Thread& next_to_run(Thread& self, Occasion occasion);
  void hand_over(Thread& self, Thread& next);
  Moment wake_those_that_are_due();
  [[noreturn]] void end_run(Thread& self, Note::Kind kind);
  std::size_t count_system_threads(const Thread& self) const;
  ThreadId holder_for(const Thread& waiter) const;
  void narrate(Note::Kind kind, const Thread& self, ThreadId other = no_thread);

  Thread* running_ = nullptr;
  Settings settings_;
  Chooser chooser_;
  List<Thread*> threads_;
  List<Thread*> living_;
  List<Thread*> candidates_;
  std::uint64_t next_check_ = 0;
  std::uint64_t turn_began_ = 0;
  std::uint64_t quiet_since_ = 0;  ///< The turn's start, or the last change in it.
  std::uint64_t changes_seen_ = 0;
  std::uint64_t narrated_ = 0;
  Note::Kind ending_ = {};
  bool is_ending_ = false;
  bool has_had_signal_ = false;
  SiteSet racy_ = {};
};

extern constinit Scheduler scheduler;

/// A hook makes one first. It is false if the hook is to do just what it would without Assay.
class Inside {
 public:
  Inside() : thread_(own_thread) {
    if (thread_ != nullptr && !thread_->is_inside) {
      thread_->is_inside = true;
      return;
    }
    if (thread_ == nullptr && scheduler.is_on() && !OwnWork::active())
      give_up(Obstacle::foreign_thread);
    thread_ = nullptr;
  }
  ~Inside() {
    if (thread_ != nullptr) thread_->is_inside = false;
  }
  Inside(const Inside&) = delete;
  Inside& operator=(const Inside&) = delete;

  explicit operator bool() const { return thread_ != nullptr; }
  Thread& operator*() const { return *thread_; }
  Thread* operator->() const { return thread_; }

 private:
  Thread* thread_;
};

inline void Scheduler::access(Thread& self, const void* code, const void* address, std::size_t size,
                              bool writes) {
  if (OwnWork::active()) return;
  const Site site = self.site_of(code);
  if (racy_.has(site)) {
    self.next = {writes ? Action::write : Action::read, site, address};
    offer(self, Occasion::step);
    narrate(Note::Kind::did, self);
  }
  if (++time.steps >= next_check_) {
    self.next = {writes ? Action::write : Action::read, site, address};
    check_turn(self);
  }
  const auto* const byte = static_cast<const char*>(address);
  if (writes && (byte < ASSAY_DETAIL_FRAME || byte >= self.stack_top)) time.note_change();
  if (races.is_on()) races.access(self, site, address, size, writes);
}

}  // namespace assay::detail::interleave

/// In a hook: the place in the program that called it.
#define ASSAY_CALLER __builtin_return_address(0)
