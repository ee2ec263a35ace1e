#include "assay/system/signals.hpp"

#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <memory>

#include "../process_calls.hpp"
#include "assay/system/instruments.hpp"
#include "assay/system/threads.hpp"
#include "posix.hpp"

namespace assay::detail::os {
namespace {

constexpr std::array interrupting_signals = {SIGINT, SIGTERM, SIGHUP};

/// Of the latest `Interrupts`.
std::atomic<int> interrupt_pipe = -1;
/// Spares most looks into a pipe.
std::atomic<bool> has_been_interrupted = false;

void note_interrupt(int signal) {
  const int error_before = errno;
  const auto number = static_cast<char>(signal);
  has_been_interrupted = true;
  [[maybe_unused]] const ssize_t count = write(interrupt_pipe, &number, 1);
  errno = error_before;
}

FatalHandler fatal_handler = nullptr;

void call_fatal_handler(int signal) {
  if (fatal_handler != nullptr) fatal_handler(signal);
}

bool has_disposition(int signal, void (*disposition)(int)) {
  struct sigaction current {};
  return sigaction(signal, nullptr, &current) == 0 && current.sa_handler == disposition;
}

void handle_fatal_signal(int signal) {
  call_fatal_handler(signal);
  if (const SignalHandler end = coverage_signal_handler()) return end(signal);
  std::signal(signal, SIG_DFL);
  raise(signal);
}

void use_spare_stack() {
  stack_t stack{};
  if (sigaltstack(nullptr, &stack) != 0 || (stack.ss_flags & SS_DISABLE) == 0) return;
  constexpr std::size_t size = std::size_t{256} << 10;
  void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) return;
  stack.ss_sp = memory;
  stack.ss_flags = 0;
  stack.ss_size = size;
  sigaltstack(&stack, nullptr);
}

}  // namespace

struct Interrupts::State {
  Pipe pipe = make_input_pipe();
  int outer_pipe = interrupt_pipe.exchange(pipe.write.get());
  std::array<struct sigaction, interrupting_signals.size()> before = {};
  sigset_t blocked_before = {};
  int received = 0;
};

Interrupts::Interrupts() : state_(std::make_unique<State>()) {
  set_blocking(descriptor(), false);
  struct sigaction action {};
  action.sa_handler = note_interrupt;
  action.sa_flags = SA_RESTART;
  for (std::size_t i = 0; i < interrupting_signals.size(); ++i) {
    const int signal = interrupting_signals[i];
    sigaction(signal, &action, &state_->before[i]);
    // As under nohup.
    if (signal == SIGHUP && state_->before[i].sa_handler == SIG_IGN) std::signal(signal, SIG_IGN);
  }
  std::signal(SIGCHLD, SIG_DFL);  // If it were ignored, no child would leave a status.
  sigset_t blocked;
  sigprocmask(SIG_SETMASK, nullptr, &state_->blocked_before);
  blocked = state_->blocked_before;
  sigaddset(&blocked, SIGPIPE);
  for (const int signal : interrupting_signals) sigdelset(&blocked, signal);
  sigprocmask(SIG_SETMASK, &blocked, nullptr);
}

Interrupts::~Interrupts() {
  for (std::size_t i = 0; i < interrupting_signals.size(); ++i)
    sigaction(interrupting_signals[i], &state_->before[i], nullptr);
  interrupt_pipe = state_->outer_pipe;
  sigprocmask(SIG_SETMASK, &state_->blocked_before, nullptr);
}

int Interrupts::descriptor() const { return state_->pipe.read.get(); }

int Interrupts::received() {
  for (char signal = 0; has_been_interrupted && read(descriptor(), &signal, 1) > 0;) {
    if (state_->received == 0) state_->received = static_cast<unsigned char>(signal);
  }
  return state_->received;
}

void keeping_sigpipe(FunctionRef<void()> action) {
  struct sigaction before {};
  sigaction(SIGPIPE, nullptr, &before);
  const auto restore = [](struct sigaction* handling) { sigaction(SIGPIPE, handling, nullptr); };
  const std::unique_ptr<struct sigaction, decltype(restore)> restorer(&before, restore);
  action();
}

FatalHandler on_fatal_signal(FatalHandler handler) {
  const FatalHandler previous = std::exchange(fatal_handler, handler);
  if (previous != nullptr) return previous;
  use_spare_stack();
  struct sigaction action {};
  action.sa_handler = handle_fatal_signal;
  action.sa_flags = SA_ONSTACK;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, stop_signal()}) {
    if (has_disposition(signal, SIG_DFL) || has_disposition(signal, coverage_signal_handler()))
      sigaction(signal, &action, nullptr);
  }
  on_sanitizer_death([] { call_fatal_handler(0); });
  return nullptr;
}

void end_after(std::chrono::seconds delay) {
  std::signal(SIGALRM, SIG_DFL);
  alarm(static_cast<unsigned>(delay.count()));
}

void start_own_group() { setpgid(0, 0); }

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
