#include "assay/system/succession.hpp"

#include <poll.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>

#include "assay/system/folder.hpp"
#include "assay/system/instruments.hpp"
#include "assay/system/process.hpp"
#include "assay/system/process_tree.hpp"
#include "assay/system/signals.hpp"

namespace assay::detail::os {
namespace {

/// What a stand-in shares with its heirs.
struct SuccessionLine {
  std::atomic<int> stand_in;
  std::atomic<int> heir;
};

SuccessionLine& line_in(const SharedMemory& memory) {
  return *reinterpret_cast<SuccessionLine*>(memory.data());
}

/// A fork of an heir has these too, and is none.
struct Inheritance {
  int heir = 0;
  int lasting_id = 0;
  const SharedMemory* line = nullptr;
};
constinit Inheritance inherited;

[[noreturn]] void end_with_status(int status) {
  if (WIFSIGNALED(status)) {
    const rlimit no_core{};
    setrlimit(RLIMIT_CORE, &no_core);
    std::signal(WTERMSIG(status), SIG_DFL);
    sigset_t fatal;
    sigemptyset(&fatal);
    sigaddset(&fatal, WTERMSIG(status));
    raise(WTERMSIG(status));
    sigprocmask(SIG_UNBLOCK, &fatal, nullptr);
  }
  exit_now(WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILURE);
}

/// False once the pipe is at its end.
bool pass_on_output(int pipe) {
  std::array<char, 4096> bytes;
  ssize_t size = 0;
  while ((size = read(pipe, bytes.data(), bytes.size())) > 0) {
    write_all(standard_output, {bytes.data(), static_cast<std::size_t>(size)});
  }
  return size != 0;
}

/// Its standard input is the pipe whose bytes it passes on.
[[noreturn]] void stand_in(const SuccessionLine& line, const sigset_t& signals) {
  std::array<pollfd, 2> sources = {pollfd{signalfd(-1, &signals, SFD_NONBLOCK), POLLIN, 0},
                                   pollfd{STDIN_FILENO, POLLIN, 0}};
  while (true) {
    int status = 0;
    const int ended = waitpid(-1, &status, WNOHANG | __WALL);
    if (sources[1].fd >= 0 && !pass_on_output(sources[1].fd)) sources[1].fd = -1;
    if (ended < 0) exit_now(EXIT_FAILURE);
    if (ended == line.heir) end_with_status(status);
    if (ended > 0) continue;

    poll(sources.data(), sources.size(), -1);
    signalfd_siginfo sent{};
    while (read(sources[0].fd, &sent, sizeof sent) > 0) {
      // A terminal signals the whole group. SIGPIPE is for this process's own writing.
      const auto number = static_cast<int>(sent.ssi_signo);
      const bool is_from_terminal =
          sent.ssi_code == SI_KERNEL && (number == SIGINT || number == SIGQUIT);
      if (number != SIGCHLD && number != SIGPIPE && !is_from_terminal) kill(line.heir, number);
    }
  }
}

}  // namespace

int lasting_id() { return inherited.heir == getpid() ? inherited.lasting_id : getpid(); }

bool has_own_children() {
  siginfo_t info{};
  return waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT) == 0;
}

void wait_for_helper(int id) {
  if (TEMP_FAILURE_RETRY(waitpid(id, nullptr, __WALL)) == id || inherited.heir != getpid()) return;
  // A stand-in reaps it.
  constexpr int most_pauses = 50'000;
  for (int pauses = 0; pauses < most_pauses && kill(id, 0) == 0; ++pauses) usleep(50);
}

Succession::Succession()
    : parent_(getpid()),
      lasting_id_(lasting_id()),
      new_line_(std::make_unique<SharedMemory>(sizeof(SuccessionLine))) {}

void Succession::stand_ready() { end_with_parent(0); }

void Succession::give_way(int heir, Pipe output) {
  write_coverage_that_forks_lack();
  at_immediate_exit(nullptr);
  output.write.close();
  const bool has_writers = pass_on_output(output.read.get());
  if (inherited.heir == parent_ && !has_writers) {
    line_in(*inherited.line).heir = heir;
    exit_now(EXIT_SUCCESS);
  }

  sigset_t signals;
  sigfillset(&signals);
  for (const int job_control : {SIGTSTP, SIGTTIN, SIGTTOU}) sigdelset(&signals, job_control);
  sigprocmask(SIG_BLOCK, &signals, nullptr);
  std::signal(SIGCHLD, SIG_DFL);
  adopt_orphans();
  SuccessionLine& line = line_in(*new_line_);
  line.heir = heir;
  line.stand_in = parent_;
  dup2(output.read.get(), STDIN_FILENO);
  closefrom(has_writers ? STDOUT_FILENO + 1 : STDOUT_FILENO);
  stand_in(line, signals);
}

void Succession::take_over() {
  if (line_in(*new_line_).stand_in != 0) {
    delete std::exchange(inherited.line, new_line_.release());
  }
  // With no line, the parent was killed.
  if (inherited.line == nullptr || line_in(*inherited.line).heir != getpid()) {
    exit_now(EXIT_FAILURE);
  }
  const int answers_to = line_in(*inherited.line).stand_in;
  while (answers_to != parent_ && getppid() == parent_) usleep(20);
  end_with_parent();
  if (getppid() != answers_to) exit_now(EXIT_FAILURE);

  inherited.heir = getpid();
  inherited.lasting_id = lasting_id_;
  TemporaryFolder::inherit_from(parent_);
}

}  // namespace assay::detail::os
