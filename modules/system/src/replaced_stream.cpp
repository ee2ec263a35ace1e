#include "assay/system/replaced_stream.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <stdio_ext.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "assay/system/process.hpp"
#include "assay/system/threads.hpp"

namespace assay::detail::os {
namespace {

constinit CapturedOutput* newest_capture = nullptr;

/// Never a standard descriptor, even when one of those is closed.
Descriptor copy_above_standard(int descriptor) {
  return Descriptor(::fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
}

Descriptor stream_file(std::string_view content) {
  Descriptor file =
      copy_above_standard(Descriptor(::memfd_create("assay-stream", MFD_CLOEXEC)).get());
  if (!file || !write_all(file.get(), content) || ::lseek(file.get(), 0, SEEK_SET) != 0) {
    throw_errno("replace", "a standard stream");
  }
  return file;
}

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
    ::closefrom(2);
    drain(0, 1);
    ::syscall(SYS_exit_group, 0);
  }
  ::pthread_sigmask(SIG_SETMASK, &before, nullptr);
  if (id < 0) throw_errno("capture", "a standard stream");
  return static_cast<int>(id);
}

}  // namespace

ReplacedStream::ReplacedStream(int number, const Descriptor& replacement)
    : number_(number), original_(copy_above_standard(number)) {
  if (!original_ && errno != EBADF) throw_errno("keep", "a standard stream");
  if (::dup2(replacement.get(), number) < 0) throw_errno("replace", "a standard stream");
}

ReplacedStream::~ReplacedStream() { restore(); }

int ReplacedStream::restore() const {
  if (original_) {
    ::dup2(original_.get(), number_);
  } else {
    ::close(number_);
  }
  return number_;
}

FedInput::FedInput(std::string_view content)
    : file_(stream_file(content)), replaced_(STDIN_FILENO, file_) {}

std::size_t FedInput::position() const {
  return static_cast<std::size_t>(::lseek(file_.get(), 0, SEEK_CUR));
}

CapturedOutput::CapturedOutput(int number) : file_(stream_file({})) {
  {
    const Pipe pipe = make_pipe();
    const Descriptor read_end = copy_above_standard(pipe.read.get());
    pipe_ = copy_above_standard(pipe.write.get());
    if (!read_end || !pipe_) throw_errno("capture", "a standard stream");
    drainer_.id = start_draining(read_end.get(), file_.get());
    drainer_.owner = ::getpid();
  }
  replaced_.emplace(number, pipe_);
  older_ = std::exchange(newest_capture, this);
  [[maybe_unused]] static const int registered = std::atexit([] {
    std::fflush(stdout);
    spill_all();
  });
}

CapturedOutput::~CapturedOutput() {
  CapturedOutput** link = &newest_capture;
  while (*link != nullptr && *link != this) link = &(*link)->older_;
  if (*link != nullptr) *link = older_;
}

void CapturedOutput::spill_all() {
  while (newest_capture != nullptr && newest_capture->drainer_.owner == ::getpid()) {
    const CapturedOutput& capture = *std::exchange(newest_capture, newest_capture->older_);
    const int stream = capture.replaced_->restore();
    capture.wait_until_drained();
    std::array<char, 1024> buffer{};
    for (auto at = static_cast<off_t>(capture.cleared_);;) {
      const ssize_t count = ::pread(capture.file_.get(), buffer.data(), buffer.size(), at);
      if (count <= 0 || !write_all(stream, {buffer.data(), static_cast<std::size_t>(count)})) break;
      at += count;
    }
  }
}

CapturedOutput::Drainer::~Drainer() {
  // In a fork it goes on serving the process that started it.
  if (id == 0 || owner != ::getpid()) return;
  ::kill(id, SIGKILL);
  TEMP_FAILURE_RETRY(::waitpid(id, nullptr, __WALL));
}

// `splice` holds the pipe's lock until the bytes are in the file, so none is ever between the two.
bool CapturedOutput::wait_until_drained() const {
  for (int waiting = 0; ::ioctl(pipe_.get(), FIONREAD, &waiting) == 0 && waiting > 0;) {
    pollfd no_reader{pipe_.get(), 0, 0};
    if (::poll(&no_reader, 1, 0) > 0) return false;
    ::sched_yield();
  }
  return true;
}

std::size_t CapturedOutput::drained_size() const {
  if (!wait_until_drained()) {
    errno = EPIPE;
    throw_errno("read", "a captured stream");
  }
  struct stat status {};
  if (::fstat(file_.get(), &status) != 0) throw_errno("measure", "a captured stream");
  return static_cast<std::size_t>(status.st_size);
}

std::string CapturedOutput::content() const {
  std::string bytes(drained_size() - cleared_, '\0');
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t count = ::pread(file_.get(), bytes.data() + done, bytes.size() - done,
                                  static_cast<off_t>(cleared_ + done));
    if (count <= 0) throw_errno("read", "a captured stream");
    done += static_cast<std::size_t>(count);
  }
  return bytes;
}

void CapturedOutput::clear() { cleared_ = drained_size(); }

void give_back_read_ahead() {
  std::fflush(stdin);
  ::__fpurge(stdin);
  std::clearerr(stdin);
}

}  // namespace assay::detail::os
