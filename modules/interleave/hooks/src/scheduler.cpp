#include "scheduler.hpp"

#include <linux/futex.h>
#include <malloc.h>
#include <sys/syscall.h>

#include <cerrno>

#include "real.hpp"

// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" void* __libc_stack_end;

namespace assay::detail::interleave {

constinit Scheduler scheduler;

namespace {

// In steps.
constexpr std::uint64_t check_period = 256;
constexpr std::uint64_t longest_quiet = 1000;
constexpr std::uint64_t longest_turn = 20'000;
constexpr std::uint64_t cost_of_switch = 200;
constexpr std::uint64_t cost_of_step = 8;

/// A turn is handed over several times as fast on one processor.
void stay_on_this_processor() {
  cpu_set_t processors;
  CPU_ZERO(&processors);
  CPU_SET(static_cast<std::size_t>(sched_getcpu()), &processors);
  sched_setaffinity(0, sizeof processors, &processors);
}

}  // namespace

Note totals_so_far() { return scheduler.totals(); }

void Scheduler::begin() {
  if (is_on() || &script_of_process == nullptr) return;
  const OwnWork own;
  const Script* const script = script_of_process();
  if (script == nullptr) return;
  settings_ = script->settings;
  for (std::size_t i = 0; i < script->racy_count; ++i) racy_.add(script->racy_sites[i]);
  if (settings_.finds_races) races.begin(racy_);
  for (std::size_t i = 0; i < script->switch_count; ++i) racy_.add(script->switches[i].site);
  time.begin(settings_);
  chooser_.begin(*script);
  stay_on_this_processor();
  mallopt(M_ARENA_MAX, 1);  // Another arena would cost more than the rest of a small test.
  pthread_atfork(nullptr, nullptr, [] { scheduler.let_go(); });
  Thread& first = add_thread(nullptr);
  first.handle = pthread_self();
  first.stack_top = static_cast<const char*>(__libc_stack_end);
  running_ = own_thread = &first;
  if (gettid() != getpid()) give_up(Obstacle::foreign_thread);
}

Thread& Scheduler::add_thread(Thread* parent) {
  Thread& thread = *allocate<Thread>();
  thread.id = static_cast<ThreadId>(threads_.size());
  thread.is_inside = parent != nullptr;
  if (thread.id == 1) tell({.kind = Note::Kind::first_thread}, false);
  threads_.add(&thread);
  living_.add(&thread);
  chooser_.add_thread(thread);
  races.add_thread(thread, parent);
  time.note_change();
  return thread;
}

void Scheduler::forget(Thread& thread) {
  thread.state = Thread::State::ended;
  Thread** place = living_.begin();
  while (*place != &thread) ++place;
  living_.remove(place);
}

Thread* Scheduler::thread_of(pthread_t handle) const {
  for (std::size_t i = threads_.size(); i > 0; --i) {
    if (threads_[i - 1]->handle == handle) return threads_[i - 1];
  }
  return nullptr;
}

void Scheduler::wait_for_turn(Thread& self) {
  const int program_error = errno;
  while (__atomic_exchange_n(&self.turn, 0, __ATOMIC_ACQUIRE) == 0) {
    // The limit makes a signal's handler end the call.
    constexpr timespec no_limit = {INT32_MAX, 0};
    const bool is_patient = scheduler.settings_.patience == most_patience;
    const long result = real().syscall(SYS_futex, &self.turn, FUTEX_WAIT_PRIVATE, 0,
                                       is_patient ? &no_limit : nullptr);
    if (result != 0 && errno == EINTR && is_patient) scheduler.has_had_signal_ = true;
  }
  errno = program_error;
  if (scheduler.is_ending_) scheduler.end_run(self, scheduler.ending_);
}

void Scheduler::hand_over(Thread& self, Thread& next) {
  time.steps += &next != &self ? cost_of_switch : cost_of_step;
  turn_began_ = quiet_since_ = time.steps;
  next_check_ = time.steps + check_period;
  if (&next == &self) return;
  running_ = &next;
  narrate(Note::Kind::takes_turn, next);
  const bool stays = self.state != Thread::State::ended;
  __atomic_store_n(&next.turn, 1, __ATOMIC_RELEASE);
  real().syscall(SYS_futex, &next.turn, FUTEX_WAKE_PRIVATE, 1);
  if (stays) wait_for_turn(self);
}

void Scheduler::end(Thread& self) {
  self.next = {Action::end, 0, nullptr};
  narrate(Note::Kind::did, self);
  races.release(self, &self);
  wake(self, &self);
  forget(self);
  time.note_change();
  if (living_.size() > 0) hand_over(self, next_to_run(self, Occasion::leave));
}

void Scheduler::step(Thread& self, Step step, ThreadId other) {
  self.next = step;
  if (OwnWork::active()) return;
  poll(self, step);
  offer(self, Occasion::step);
  narrate(Note::Kind::did, self, other);
}

void Scheduler::step_after(Thread& self, Step step, ThreadId other) {
  self.next = step;
  narrate(Note::Kind::did, self, other);
  if (!OwnWork::active()) offer(self, Occasion::step);
}

void Scheduler::poll(Thread& self, Step step) {
  if (OwnWork::active()) return;
  self.next = step;
  if ((time.steps += cost_of_step) >= next_check_) check_turn(self);
  // Addresses differ from process to process, so they have no say in which entry is used.
  Thread::Repeat& repeat = self.repeats[step.site % 8];
  const std::uint64_t key =
      mixed(reinterpret_cast<std::uintptr_t>(step.object) ^ mixed(time.changes + step.site));
  // An entry that another site has taken wears off, so that two in one loop do not hide each other.
  if (repeat.key == key) {
    repeat.changes = time.changes;
    if (++repeat.count % 4 == 0) yield(self, step);
  } else if (repeat.changes == time.changes) {
    repeat.changes = 0;
  } else {
    repeat = {key, time.changes, 1};
  }
}

void Scheduler::yield(Thread& self, Step step) {
  self.next = step;
  quiet_since_ = time.steps += cost_of_step;
  if (self.yields_to_ignore > 0) {
    --self.yields_to_ignore;
    return;
  }
  self.spun_at = time.changes;
  offer(self, Occasion::spin);
}

void Scheduler::check_turn(Thread& self) {
  next_check_ = time.steps + check_period;
  if (changes_seen_ != time.changes) quiet_since_ = time.steps;
  changes_seen_ = time.changes;
  if (time.steps - turn_began_ >= longest_turn) return offer(self, Occasion::long_turn);
  if (time.steps - quiet_since_ >= longest_quiet) yield(self, self.next);
}

void Scheduler::offer(Thread& self, Occasion occasion) {
  Thread& next = next_to_run(self, occasion);
  if (&next == &self && occasion == Occasion::step) return;
  if (&next != &self) {
    narrate(occasion == Occasion::step ? Note::Kind::stopped : Note::Kind::spins, self);
  } else if (occasion == Occasion::spin && candidates_.size() > 1) {
    self.yields_to_ignore = 24;
  }
  hand_over(self, next);
}

Moment Scheduler::wake_those_that_are_due() {
  Moment next = never;
  for (Thread* const thread : living_) {
    if (thread->state != Thread::State::waiting) continue;
    if (thread->deadline <= time.now()) {
      thread->state = Thread::State::runnable;
      thread->has_timed_out = true;
    } else if (thread->deadline < next) {
      next = thread->deadline;
    }
  }
  return next;
}

Thread& Scheduler::next_to_run(Thread& self, Occasion occasion) {
  for (bool has_jumped = false;; has_jumped = true) {
    const Moment deadline = occasion != Occasion::step ? wake_those_that_are_due() : never;
    candidates_.clear();
    Thread* usual = nullptr;
    bool all_spin = true;
    bool is_expected = false;
    for (Thread* const thread : living_) {
      const bool can_run = thread->state == Thread::State::runnable;
      is_expected = is_expected || (!can_run && thread != &self && thread->deadline != never);
      if (!can_run) continue;
      candidates_.add(thread);
      all_spin = all_spin && thread->spun_at == time.changes;
      if (usual == nullptr && thread->id > self.id) usual = thread;
    }
    if (occasion == Occasion::step) {
      usual = &self;
    } else if (candidates_.size() == 0 && deadline == never) {
      end_run(self, Note::Kind::deadlocked);
    } else if (time.is_endless(is_expected)) {
      end_run(self, Note::Kind::endless);
    } else if (!has_jumped || candidates_.size() == 0) {
      if (all_spin && candidates_.size() > 0) time.note_idle_round();
      if (candidates_.size() == 0 || time.is_awaited(deadline)) {
        time.jump(deadline);
        continue;
      }
    }
    return chooser_.choose(
        {occasion, self, usual != nullptr ? *usual : *candidates_[0], candidates_, time.changes});
  }
}

bool Scheduler::wait(Thread& self, Moment deadline) {
  if (deadline <= time.now()) return false;
  self.state = Thread::State::waiting;
  self.deadline = deadline;
  self.waiting_since = ++time.steps;
  self.has_timed_out = false;
  self.yields_to_ignore = 0;
  narrate(Note::Kind::waits, self, holder_for(self));
  hand_over(self, next_to_run(self, Occasion::leave));
  if (self.has_timed_out && self.next.action != Action::sleep) narrate(Note::Kind::times_out, self);
  return !self.has_timed_out;
}

// It leaves them in `candidates_`.
std::size_t Scheduler::count_waiters(const volatile void* object) {
  candidates_.clear();
  for (Thread* const thread : living_) {
    if (thread->state == Thread::State::waiting && thread->next.object == object)
      candidates_.add(thread);
  }
  return candidates_.size();
}

int Scheduler::wake(Thread& self, const volatile void* object, int most) {
  int woken = 0;
  for (; woken < most && count_waiters(object) > 0; ++woken) {
    if (most == INT32_MAX) {
      for (Thread* const thread : candidates_) thread->state = Thread::State::runnable;
      return static_cast<int>(candidates_.size());
    }
    Thread* first = candidates_[0];
    for (Thread* const thread : candidates_) {
      if (thread->waiting_since < first->waiting_since) first = thread;
    }
    chooser_.choose({Occasion::notify, self, *first, candidates_, time.changes}).state =
        Thread::State::runnable;
  }
  return woken;
}

}  // namespace assay::detail::interleave
