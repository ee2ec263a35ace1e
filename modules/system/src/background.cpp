#include "assay/system/background.hpp"

#include <csignal>
#include <memory>

namespace assay::detail::os {

std::thread start_background_thread(std::function<void()> body) {
  sigset_t blocked;
  sigfillset(&blocked);
  for (const int crash : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT}) sigdelset(&blocked, crash);
  sigset_t before;
  pthread_sigmask(SIG_SETMASK, &blocked, &before);
  const auto restore = [](sigset_t* mask) { pthread_sigmask(SIG_SETMASK, mask, nullptr); };
  const std::unique_ptr<sigset_t, decltype(restore)> restorer(&before, restore);
  return std::thread(std::move(body));
}

void keeping_sigpipe(FunctionRef<void()> action) {
  struct sigaction before {};
  sigaction(SIGPIPE, nullptr, &before);
  const auto restore = [](struct sigaction* handling) { sigaction(SIGPIPE, handling, nullptr); };
  const std::unique_ptr<struct sigaction, decltype(restore)> restorer(&before, restore);
  action();
}

}  // namespace assay::detail::os
