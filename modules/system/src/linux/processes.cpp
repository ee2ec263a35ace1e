// Processes, threads and their signals, as only Linux has them.
#include <getopt.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <algorithm>
#include <cstdlib>
#include <ctime>

#include "../posix/posix.hpp"
#include "assay/base/format.hpp"
#include "assay/system/files.hpp"
#include "assay/system/instruments.hpp"
#include "assay/system/signals.hpp"
#include "assay/system/threads.hpp"
#include "proc.hpp"

namespace assay::detail::os {

Descriptor open_exit_descriptor(int id) {
  // Valgrind warns, in the user's report, of each system call that it does not know.
  return Descriptor(under_valgrind() ? -1 : static_cast<int>(syscall(SYS_pidfd_open, id, 0)));
}

std::int64_t bytes_of_peak_unit() { return 1024; }

pid_t fork_unannounced() {
#ifdef ASSAY_PORTABLE
  return fork();
#else
  return _Fork();
#endif
}

bool become_reaper() { return prctl(PR_SET_CHILD_SUBREAPER, 1) == 0; }

int any_child() { return __WALL; }

void end_with_parent(int signal) { prctl(PR_SET_PDEATHSIG, signal); }

void at_quick_exit(void (*handler)()) { std::at_quick_exit(handler); }

char**& own_variables() { return environ; }

// Unlike 1, this also makes getopt forget its place inside a group such as "-ab".
void restart_getopt() { optind = 0; }

// An emulator gives real-time signals other numbers.
int stop_signal() { return may_be_emulated ? SIGXCPU : SIGRTMAX - 3; }

void stop_after(std::chrono::milliseconds delay) {
  static std::optional<timer_t> timer;
  if (timer) timer_delete(*std::exchange(timer, std::nullopt));
  sigevent event{};
  event.sigev_notify = SIGEV_SIGNAL;
  event.sigev_signo = stop_signal();
  timer_t made{};
  if (delay.count() <= 0 || timer_create(CLOCK_MONOTONIC, &event, &made) != 0) return;
  timer = made;
  const itimerspec when{.it_interval = {},
                        .it_value = {static_cast<time_t>(delay.count() / 1000),
                                     static_cast<long>(delay.count() % 1000 * 1'000'000)}};
  timer_settime(made, 0, &when, nullptr);
}

int thread_id() { return gettid(); }

bool has_only_sleeping_threads(int id) {
  const std::vector<int> threads = numbers_in(fmt::format("/proc/{}/task", id));
  return threads.size() > 1 && std::ranges::all_of(threads, [&](int thread) {
           // The state follows the name, which may hold anything.
           const std::string status = read_proc(id, fmt::format("task/{}/stat", thread));
           const std::size_t name_end = status.rfind(')');
           return name_end != std::string::npos && status.compare(name_end, 3, ") S") == 0;
         });
}

bool waits_for_a_thread(int id) {
  if (may_be_emulated) return true;  // The system call would be the emulator's.
  try {
    return read_file(fmt::format("/proc/self/task/{}/syscall", id))
        .starts_with(fmt::format("{} ", SYS_futex));
  } catch (const Error&) {
    return false;
  }
}

}  // namespace assay::detail::os
