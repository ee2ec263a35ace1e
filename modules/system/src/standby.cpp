// Every message is one int. The copy sends its process id when it is ready. The original sends any
// number to call it. The copy then asks for descriptors by number, `no_more` last, and each request
// gets a reply. The last message is the status to exit with.
#include "assay/system/standby.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>

#include "assay/base/error.hpp"
#include "assay/base/function_ref.hpp"
#include "assay/base/text.hpp"
#include "assay/system/folder.hpp"
#include "assay/system/process.hpp"
#include "assay/system/process_tree.hpp"
#include "assay/system/signals.hpp"
#include "assay/system/succession.hpp"

namespace assay::detail::os {
namespace {

constexpr int no_more = -1;

/// A number, and room for a descriptor beside it.
struct Parcel {
  int number = 0;
  iovec data{&number, sizeof number};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};

  msghdr header() {
    return {.msg_iov = &data,
            .msg_iovlen = 1,
            .msg_control = control.data(),
            .msg_controllen = control.size()};
  }
};

void send_number(int socket, int number) { send(socket, &number, sizeof number, MSG_NOSIGNAL); }

/// Nothing when the other end has gone.
std::optional<int> receive_number(int socket) {
  int number = 0;
  if (TEMP_FAILURE_RETRY(recv(socket, &number, sizeof number, 0)) <= 0) return std::nullopt;
  return number;
}

/// Sends just the number if it is not open.
void send_descriptor(int socket, int descriptor) {
  Parcel parcel{.number = descriptor};
  msghdr header = parcel.header();
  cmsghdr* rights = CMSG_FIRSTHDR(&header);
  *rights = {.cmsg_len = CMSG_LEN(sizeof(int)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
  std::memcpy(CMSG_DATA(rights), &descriptor, sizeof descriptor);
  if (sendmsg(socket, &header, MSG_NOSIGNAL) < 0) send_number(socket, descriptor);
}

Descriptor receive_descriptor(int socket) {
  Parcel parcel;
  msghdr header = parcel.header();
  int descriptor = -1;
  if (recvmsg(socket, &header, 0) > 0 && CMSG_FIRSTHDR(&header) != nullptr) {
    std::memcpy(&descriptor, CMSG_DATA(CMSG_FIRSTHDR(&header)), sizeof descriptor);
  }
  return Descriptor(descriptor);
}

/// Visits the numbered entries of a folder in /proc. It allocates nothing, unlike `numbers_in`.
void for_each_number(int folder, FunctionRef<void(int)> visit) {
  for_each_name(folder, [&](std::string_view name) {
    if (const auto number = parse_unsigned(name)) visit(static_cast<int>(*number));
  });
}

/// Those beyond the standard streams, apart from `own`.
void for_each_descriptor(int own, FunctionRef<void(int)> visit) {
  const Descriptor folder(open("/proc/self/fd", O_RDONLY | O_CLOEXEC));
  for_each_number(folder.get(), [&](int number) {
    if (number > STDERR_FILENO && number != own && number != folder.get()) visit(number);
  });
}

sigset_t only_stop_signal() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, stop_signal());
  return signals;
}

void stop_other_threads() {
  const Descriptor folder(open("/proc/self/task", O_RDONLY | O_CLOEXEC));
  for_each_number(folder.get(), [](int thread) {
    if (thread != gettid()) tgkill(getpid(), thread, stop_signal());
  });
}

/// True in the new process. `wait` passes over a child that has no exit signal, which only the bare
/// system call makes. With other threads it takes `fork` to leave the C library's locks free, and
/// then the new process is a grandchild, whose parent ends at once.
bool fork_unseen() {
  const bool is_alone = thread_count() == 1;
  const auto child = is_alone ? static_cast<pid_t>(syscall(SYS_clone, 0, 0, 0, 0, 0)) : fork();
  if (child < 0) throw_errno("start a process");
  if (is_alone) return child == 0;
  if (child == 0) {
    if (fork() != 0) exit_now(EXIT_SUCCESS);
    return true;
  }
  Child(child).wait();
  return false;
}

/// As a shell gives it. The child is killed if the other end of `lifeline` is closed first.
int status_of(Child& child, int lifeline) {
  constexpr int signal_base = 128;
  constexpr int period_ms = 20;
  std::array<pollfd, 2> ends = {pollfd{lifeline, 0, 0}, pollfd{child.exit_descriptor(), POLLIN, 0}};
  while (!child.poll()) {
    poll(ends.data(), ends.size(), period_ms);
    if (ends[0].revents != 0) child.signal(SIGKILL);
  }
  const ExitStatus status = child.wait();
  return status.signal != 0 ? signal_base + status.signal : status.code;
}

}  // namespace

Standby::Standby() : original_(getpid()) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw_errno("make a socket");
  }
  socket_ = Descriptor(ends[0]);
  Descriptor copys_end(ends[1]);
  flush_streams();
  is_copy_ = fork_unseen();
  if (is_copy_) {
    socket_ = std::move(copys_end);
    stand_by();
    return;
  }
  copys_end.close();
  socket_file_ = identity_of(socket_.get());
  copy_ = receive_number(socket_.get()).value_or(0);
  if (copy_ == 0) throw Error("cannot start a process: it ended at once");
}

void Standby::dismiss() {
  if (copy_ == 0) return;
  const sigset_t stop = only_stop_signal();
  pthread_sigmask(SIG_BLOCK, &stop, &blocked_signals_);
  if (identity_of(socket_.get()) == socket_file_) {
    // Closing would not do: a process that the program has forked holds the socket too.
    shutdown(socket_.get(), SHUT_WR);
    // The copy may be stuck on a lock that another thread held at the fork.
    constexpr int patience_ms = 1000;
    pollfd answer{socket_.get(), POLLIN, 0};
    if (poll(&answer, 1, patience_ms) <= 0) send_signal(copy_, SIGKILL);
    receive_number(socket_.get());
  } else {
    socket_.release();
    send_signal(copy_, SIGKILL);
  }
  wait_for_helper(copy_);
  copy_ = 0;
  const timespec no_time{};
  sigtimedwait(&stop, nullptr, &no_time);
  pthread_sigmask(SIG_SETMASK, &blocked_signals_, nullptr);
}

std::optional<Standby::FileIdentity> Standby::identity_of(int descriptor) {
  struct stat status {};
  if (fstat(descriptor, &status) != 0) return std::nullopt;
  return FileIdentity{status.st_dev, status.st_ino};
}

void Standby::stand_by() {
  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &blocked_signals_);
  // Each number stays taken, since this process's memory still names it.
  const Descriptor nothing(open("/dev/null", O_RDWR | O_CLOEXEC));
  for_each_descriptor(socket_.get(), [&](int number) {
    if (number == nothing.get()) return;
    lent_.push_back({number, fcntl(number, F_GETFD), identity_of(number)});
    dup3(nothing.get(), number, O_CLOEXEC);
  });
  send_number(socket_.get(), getpid());
}

void Standby::hand_over() {
  const int socket = socket_.get();
  if (identity_of(socket) != socket_file_) return;
  const sigset_t stop = only_stop_signal();
  pthread_sigmask(SIG_BLOCK, &stop, nullptr);
  stop_other_threads();

  send_number(socket, 0);
  for (int wanted = 0; (wanted = receive_number(socket).value_or(no_more)) != no_more;) {
    send_descriptor(socket, wanted);
  }
  for_each_descriptor(socket, close);
  send_number(socket, no_more);

  const int status = receive_number(socket).value_or(EXIT_FAILURE);
  receive_number(socket);
  wait_for_helper(copy_);
  exit_now(status);
}

bool Standby::is_called() {
  int number = 0;
  const ssize_t size = recv(socket_.get(), &number, sizeof number, MSG_DONTWAIT);
  if (size == 0 || (size < 0 && errno != EAGAIN)) exit_now(EXIT_SUCCESS);
  return size > 0;
}

void Standby::take_over() {
  // The program goes on in a child: a real fork, and one whose status this process can pass on.
  struct sigaction on_child {};
  const struct sigaction plain {};
  sigaction(SIGCHLD, &plain, &on_child);
  if (std::optional<Child> successor = fork_child()) {
    const int status = status_of(*successor, socket_.get());
    remove_folders_of(original_);
    remove_folders_of(successor->id());
    send_number(socket_.get(), status);
    exit_now(EXIT_SUCCESS);
  }
  reclaim_descriptors();
  socket_.close();
  TemporaryFolder::inherit_from(original_);
  sigaction(SIGCHLD, &on_child, nullptr);
  sigprocmask(SIG_SETMASK, &blocked_signals_, nullptr);
}

void Standby::reclaim_descriptors() {
  for (const Lent& lent : lent_) {
    send_number(socket_.get(), lent.number);
    const Descriptor returned = receive_descriptor(socket_.get());
    if (identity_of(returned.get()) != lent.file) continue;
    dup3(returned.get(), lent.number, (lent.flags & FD_CLOEXEC) != 0 ? O_CLOEXEC : 0);
  }
  send_number(socket_.get(), no_more);
  receive_number(socket_.get());
}

void hold_thread() {
  while (true) pause();
}

}  // namespace assay::detail::os
