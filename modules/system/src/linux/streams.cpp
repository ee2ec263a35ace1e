// A captured stream is a pipe, since a file would be emptied by whoever opens /dev/stdout. A
// process drains it, since a thread would make the test unsafe to fork. That process raises no
// SIGCHLD, and `wait` does not see it.
#include <poll.h>
#include <sched.h>
#include <stdio_ext.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <csignal>

#include "../posix/posix.hpp"
#include "../stream_calls.hpp"
#include "assay/system/process.hpp"
#include "assay/system/threads.hpp"
#include "proc.hpp"

namespace assay::detail::os {

namespace {

/// It makes system calls only, since the C library, the sanitizers and the fault hooks may not
/// know of its process.
void drain(int pipe, int file) {
  while (::syscall(SYS_splice, pipe, nullptr, file, nullptr, 1L << 20, 0) > 0) {
  }
}

/// Starts a process that moves all from `pipe` to `file`, or else a thread, and then gives 0.
int start_draining(int pipe, int file) {
  if (!can_fork()) {
    const auto ends =
        std::make_shared<Pipe>(Pipe{copy_above_standard(pipe), copy_above_standard(file)});
    start_background_thread([ends] { drain(ends->read.get(), ends->write.get()); }).detach();
    return 0;
  }
  sigset_t all;
  sigset_t before;
  ::sigfillset(&all);
  ::pthread_sigmask(SIG_SETMASK, &all, &before);
  const long id = ::syscall(SYS_clone, 0L, 0L, 0L, 0L, 0L);
  if (id == 0) {
    ::syscall(SYS_dup3, pipe, 0, 0);
    ::syscall(SYS_dup3, file, 1, 0);
    close_from(2);
    drain(0, 1);
    ::syscall(SYS_exit_group, 0);
  }
  ::pthread_sigmask(SIG_SETMASK, &before, nullptr);
  if (id < 0) throw_errno("capture", "a standard stream");
  return static_cast<int>(id);
}

}  // namespace

Descriptor make_stream_file() {
  return copy_above_standard(Descriptor(::memfd_create("assay-stream", MFD_CLOEXEC)).get());
}

void drop_read_ahead() { ::__fpurge(stdin); }

Funnel::Funnel(int file) : owner_(::getpid()) {
  const Pipe pipe = make_pipe();
  const Descriptor read_end = copy_above_standard(pipe.read.get());
  mouth_ = copy_above_standard(pipe.write.get());
  if (!read_end || !mouth_) throw_errno("capture", "a standard stream");
  drainer_ = start_draining(read_end.get(), file);
}

Funnel::~Funnel() {
  // In a fork it goes on serving the process that started it.
  if (drainer_ == 0 || owner_ != ::getpid()) return;
  ::kill(drainer_, SIGKILL);
  retried([&] { return ::waitpid(drainer_, nullptr, __WALL); });
}

// `splice` holds the pipe's lock until the bytes are in the file, so none is ever between the two.
bool Funnel::wait_until_drained() const {
  for (int waiting = 0; ::ioctl(mouth_.get(), FIONREAD, &waiting) == 0 && waiting > 0;) {
    pollfd no_reader{mouth_.get(), 0, 0};
    if (::poll(&no_reader, 1, 0) > 0) return false;
    ::sched_yield();
  }
  return true;
}

}  // namespace assay::detail::os
