// Has gcov's counts written when a process ends with no exit handlers. `assay coverage` links this
// into each program, by the name assay_write_coverage; nothing else refers to it but weakly.
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdlib>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" void __gcov_dump();

namespace {

std::atomic<bool> has_written = false;
/// A child of vfork shares its parent's counts, and runs no fork handler.
pid_t counted_process = 0;
volatile std::sig_atomic_t ending_signal = 0;

void end_by_first_signal(int /*unused*/) {
  std::signal(ending_signal, SIG_DFL);
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, ending_signal);
  pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
  raise(ending_signal);
}

void begin_process() {
  counted_process = getpid();
  has_written = false;
}

}  // namespace

extern "C" void assay_write_coverage() {
  if (!has_written.exchange(true)) __gcov_dump();
}

extern "C" void assay_end_with_coverage(int signal) {
  if (ending_signal == 0) ending_signal = signal;
  // Writing allocates, so after a crash in the allocator it may hang or crash in its turn.
  constexpr unsigned patience_seconds = 3;
  std::signal(SIGALRM, end_by_first_signal);
  alarm(patience_seconds);
  assay_write_coverage();
  end_by_first_signal(signal);
}

extern "C" [[gnu::weak]] void _exit(int status) {
  if (getpid() == counted_process) assay_write_coverage();
  for (;;) syscall(SYS_exit_group, status);
}

// glibc declares it noexcept, and musl does not.
extern "C" [[gnu::weak]] void _Exit(int status) noexcept(noexcept(std::_Exit(0))) { _exit(status); }
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

[[gnu::constructor(101)]] static void install_coverage_hooks() {
  begin_process();
  pthread_atfork(nullptr, nullptr, begin_process);
  static std::array<char, std::size_t{256} << 10U> spare;
  stack_t stack{};
  if (sigaltstack(nullptr, &stack) == 0 && (stack.ss_flags & SS_DISABLE) != 0) {
    stack.ss_sp = spare.data();
    stack.ss_flags = 0;
    stack.ss_size = spare.size();
    sigaltstack(&stack, nullptr);
  }
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGTERM, SIGINT,
                           SIGHUP, SIGQUIT, SIGPIPE}) {
    struct sigaction action {};
    if (sigaction(signal, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) continue;
    action.sa_handler = assay_end_with_coverage;
    action.sa_flags = SA_ONSTACK;
    sigaction(signal, &action, nullptr);
  }
}
