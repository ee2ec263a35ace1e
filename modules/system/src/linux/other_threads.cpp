// A thread's stack can be walked only by that thread, so each is sent a signal. This runs in a
// signal handler, and so lists the threads by system calls alone.
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <ctime>

#include "../stack_calls.hpp"
#include "assay/base/text.hpp"
#include "assay/system/signals.hpp"
#include "assay/system/threads.hpp"
#include "proc.hpp"

namespace assay::detail::os {
namespace {

struct AskedThread {
  std::atomic<int> id = 0;
  std::atomic<bool> has_answered = false;
  CodeAddresses stack;
};
constinit std::array<AskedThread, 256> asked_threads;
constinit std::atomic<bool> threads_are_held = false;

void nap() {
  const timespec millisecond = {0, 1'000'000};
  nanosleep(&millisecond, nullptr);
}

void answer_with_stack(int /*signal*/) {
  const int saved = errno;
  const int own_id = thread_id();
  for (AskedThread& thread : asked_threads) {
    if (thread.id != own_id || thread.has_answered) continue;
    find_callers(thread.stack);
    thread.has_answered = true;
  }
  // The signal may have ended its sleep, and it must not go on to end the process.
  while (threads_are_held) nap();
  errno = saved;
}

std::span<AskedThread> list_other_threads() {
  std::size_t count = 0;
  const Descriptor folder(open("/proc/self/task", O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  for_each_name_in(folder.get(), [&](std::string_view name) {
    const auto id = static_cast<int>(parse_unsigned(name).value_or(0));
    if (id != thread_id() && count < asked_threads.size()) asked_threads[count++].id = id;
  });
  return std::span(asked_threads).first(count);
}

}  // namespace

void visit_other_threads(FunctionRef<void(int id, const CodeAddresses& stack)> visit) {
  const std::span<AskedThread> threads = list_other_threads();
  struct sigaction action {};
  action.sa_handler = answer_with_stack;
  action.sa_flags = SA_RESTART;
  sigaction(stop_signal(), &action, nullptr);
  threads_are_held = true;
  for (const AskedThread& thread : threads)
    syscall(SYS_tgkill, getpid(), thread.id.load(), stop_signal());
  const auto has_answered = [](const AskedThread& thread) { return thread.has_answered.load(); };
  const auto until = std::chrono::steady_clock::now() + std::chrono::milliseconds(300);
  while (!std::ranges::all_of(threads, has_answered) && std::chrono::steady_clock::now() < until)
    nap();
  for (const AskedThread& thread : threads) {
    visit(thread.id, thread.has_answered ? thread.stack : CodeAddresses());
  }
  threads_are_held = false;
}

}  // namespace assay::detail::os
