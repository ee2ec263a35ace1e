#include "assay/system/threads.hpp"

#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>
#include <memory>

#include "assay/base/format.hpp"
#include "assay/system/files.hpp"
#include "assay/system/instruments.hpp"

namespace assay::detail::os {

int thread_id() { return gettid(); }

bool waits_for_a_thread(int id) {
  try {
    return read_file(fmt::format("/proc/self/task/{}/syscall", id))
        .starts_with(fmt::format("{} ", SYS_futex));
  } catch (const Error&) {
    return false;
  }
}

std::thread start_background_thread(std::function<void()> body) {
  sigset_t blocked;
  sigfillset(&blocked);
  for (const int crash : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT}) sigdelset(&blocked, crash);
  sigset_t before;
  pthread_sigmask(SIG_SETMASK, &blocked, &before);
  const auto restore = [](sigset_t* mask) { pthread_sigmask(SIG_SETMASK, mask, nullptr); };
  const std::unique_ptr<sigset_t, decltype(restore)> restorer(&before, restore);
  return std::thread([body = std::move(body)] {
    // A fork loses this thread, and what only its stack points at would count as leaked there.
    ignore_leaks_of_this_thread();
    body();
  });
}

}  // namespace assay::detail::os
