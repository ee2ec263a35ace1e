#include "assay/system/kept_statuses.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>

namespace assay::detail::os {
namespace {

std::atomic<int> status_keepers = 0;

}  // namespace

KeptStatuses::KeptStatuses() {
  struct sigaction handling {};
  sigaction(SIGCHLD, nullptr, &handling);
  if (handling.sa_handler != SIG_IGN && status_keepers == 0) return;
  process_ = getpid();
  if (++status_keepers == 1) std::signal(SIGCHLD, SIG_DFL);
}

KeptStatuses::~KeptStatuses() {
  if (process_ == 0 || process_ != getpid() || --status_keepers > 0) return;
  std::signal(SIGCHLD, SIG_IGN);
  while (waitpid(-1, nullptr, WNOHANG) > 0) {
  }
}

void KeptStatuses::forget_all() {
  if (status_keepers > 0 && status_keepers.exchange(0) > 0) std::signal(SIGCHLD, SIG_IGN);
}

}  // namespace assay::detail::os
