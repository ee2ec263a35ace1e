// What the scheduler tells of a run: each step for its story, and where the threads are if it
// sticks.
#include <csignal>

#include "real.hpp"
#include "scheduler.hpp"

namespace assay::detail::interleave {

ThreadId Scheduler::holder_for(const Thread& waiter) const {
  ThreadId holder = no_thread;
  for (const Thread* const thread : threads_) {
    if (waiter.next.object == thread) return thread->id;
    for (const volatile void* const lock : thread->locks) {
      if (lock == waiter.next.object && (holder == no_thread || holder == waiter.id))
        holder = thread->id;
    }
  }
  // One that was locked before there was a second thread.
  const Action action = waiter.next.action;
  return holder == no_thread && (action == Action::lock || action == Action::lock_shared) ? 0
                                                                                          : holder;
}

// One that has ended takes a moment to go, and the main thread stays until the process ends.
std::size_t Scheduler::count_system_threads(const Thread& self) const {
  std::size_t count = 0;
  for (const Thread* const thread : threads_) {
    const bool stays = thread->state != Thread::State::ended || thread->id == 0 || thread == &self;
    while (!stays && tgkill(getpid(), thread->system_id, 0) == 0) real().usleep(100);
    if (stays) ++count;
  }
  return count;
}

// Each thread that is left gets the turn once more, to tell where it is.
void Scheduler::end_run(Thread& self, Note::Kind kind) {
  const OwnWork own;
  if (!is_ending_) {
    time.wait_really(100'000'000);
    if (has_had_signal_) give_up(Obstacle::signal);
    if (has_outside_help(count_system_threads(self))) give_up(Obstacle::outside_help);
  }
  is_ending_ = true;
  ending_ = kind;
  const bool has_told = self.state != Thread::State::ended;
  if (has_told) {
    const bool is_waiting = self.state == Thread::State::waiting;
    tell({.kind = kind,
          .action = self.next.action,
          .is_waiting = is_waiting,
          .at = {self.id},
          .other = is_waiting ? holder_for(self) : no_thread,
          .object = reinterpret_cast<std::uintptr_t>(self.next.object)},
         settings_.narrates);
    forget(self);
  }
  if (living_.size() == 0 || (has_told && !settings_.narrates)) end_process();
  hand_over(self, *living_[0]);
  while (true) pause();
}

void Scheduler::narrate(Note::Kind kind, const Thread& self, ThreadId other) {
  if (!settings_.narrates || OwnWork::active()) return;
  constexpr std::uint64_t most_notes = 20'000;
  // The places where a thread was stopped matter most, and there are few.
  if (++narrated_ > most_notes && kind != Note::Kind::stopped) return;
  const OwnWork own;
  tell({.kind = kind,
        .action = self.next.action,
        .at = {self.id},
        .other = other,
        .object = reinterpret_cast<std::uintptr_t>(self.next.object)},
       kind != Note::Kind::takes_turn);
}

Note Scheduler::totals() const {
  return {.kind = Note::Kind::totals,
          .points = chooser_.points(),
          .sites = chooser_.sites(),
          .steps = time.steps};
}

}  // namespace assay::detail::interleave
