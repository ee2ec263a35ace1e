// Timeouts that the kernel keeps. One may run out only because the thread that would have answered
// was held, and the virtual clock does not see it pass. So a failure after one proves nothing.
#include "real.hpp"
#include "scheduler.hpp"

namespace assay::detail::interleave {
namespace {

void note_kernel_timeout() {
  static bool is_told = false;
  if (own_thread == nullptr || OwnWork::active() || is_told) return;
  is_told = true;
  if (const Inside self; self) tell({.kind = Note::Kind::kernel_timeout}, false);
}

/// `ready` is the result of a call that waits for descriptors.
int polled(int ready, bool could_wait) {
  if (ready == 0 && could_wait) note_kernel_timeout();
  return ready;
}

bool is_nonzero(const timespec* limit) {
  return limit != nullptr && (limit->tv_sec != 0 || limit->tv_nsec != 0);
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
ASSAY_HOOK int poll(pollfd* files, nfds_t count, int limit) {
  return polled(real().poll(files, count, limit), limit != 0);
}

ASSAY_HOOK int ppoll(pollfd* files, nfds_t count, const timespec* limit, const sigset_t* mask) {
  return polled(real().ppoll(files, count, limit, mask), is_nonzero(limit));
}

ASSAY_HOOK int select(int count, fd_set* reads, fd_set* writes, fd_set* errors, timeval* limit) {
  const bool could_wait = limit != nullptr && timerisset(limit);  // The call counts it down.
  return polled(real().select(count, reads, writes, errors, limit), could_wait);
}

ASSAY_HOOK int pselect(int count, fd_set* reads, fd_set* writes, fd_set* errors,
                       const timespec* limit, const sigset_t* mask) {
  return polled(real().pselect(count, reads, writes, errors, limit, mask), is_nonzero(limit));
}

ASSAY_HOOK int epoll_wait(int poller, epoll_event* events, int most, int limit) {
  return polled(real().epoll_wait(poller, events, most, limit), limit != 0);
}

ASSAY_HOOK int epoll_pwait(int poller, epoll_event* events, int most, int limit,
                           const sigset_t* mask) {
  return polled(real().epoll_pwait(poller, events, most, limit, mask), limit != 0);
}

/// No hook sees a socket's timeout run out, so it counts from when it is set.
ASSAY_HOOK int setsockopt(int file, int level, int option, const void* value,
                          socklen_t size) noexcept {
  const int result = real().setsockopt(file, level, option, value, size);
  if (result == 0 && level == SOL_SOCKET && (option == SO_RCVTIMEO || option == SO_SNDTIMEO)) {
    scheduler.begin();
    note_kernel_timeout();
  }
  return result;
}
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)

}  // namespace assay::detail::interleave
