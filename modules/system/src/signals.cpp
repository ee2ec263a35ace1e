#include "assay/system/signals.hpp"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include <ctime>
#include <memory>

// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" [[gnu::weak]] void __sanitizer_set_death_callback(void (*callback)());

namespace assay::detail::os {
namespace {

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
  std::signal(signal, SIG_DFL);
  raise(signal);
}

void use_spare_stack() {
  stack_t stack{};
  if (sigaltstack(nullptr, &stack) != 0 || (stack.ss_flags & SS_DISABLE) == 0) return;
  constexpr std::size_t size = std::size_t{256} << 10;
  void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) return;
  stack = {.ss_sp = memory, .ss_flags = 0, .ss_size = size};
  sigaltstack(&stack, nullptr);
}

}  // namespace

Interrupts::Interrupts() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  if (!has_disposition(SIGHUP, SIG_IGN)) sigaddset(&signals, SIGHUP);  // Ignored under nohup.
  descriptor_ = Descriptor(signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK));
  if (!descriptor_) throw_errno("watch for signals");
  std::signal(SIGCHLD, SIG_DFL);  // If it were ignored, no child would leave a status.
  sigaddset(&signals, SIGPIPE);
  sigprocmask(SIG_BLOCK, &signals, &previous_);
}

Interrupts::~Interrupts() { sigprocmask(SIG_SETMASK, &previous_, nullptr); }

int Interrupts::received() {
  signalfd_siginfo info{};
  while (read(descriptor_.get(), &info, sizeof info) > 0) {
    if (received_ == 0) received_ = static_cast<int>(info.ssi_signo);
  }
  return received_;
}

void keeping_sigpipe(FunctionRef<void()> action) {
  struct sigaction before {};
  sigaction(SIGPIPE, nullptr, &before);
  const auto restore = [](struct sigaction* handling) { sigaction(SIGPIPE, handling, nullptr); };
  const std::unique_ptr<struct sigaction, decltype(restore)> restorer(&before, restore);
  action();
}

int stop_signal() { return SIGRTMAX - 3; }

FatalHandler on_fatal_signal(FatalHandler handler) {
  const FatalHandler previous = std::exchange(fatal_handler, handler);
  if (previous != nullptr) return previous;
  use_spare_stack();
  struct sigaction action {};
  action.sa_handler = handle_fatal_signal;
  action.sa_flags = SA_ONSTACK;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, stop_signal()}) {
    if (has_disposition(signal, SIG_DFL)) sigaction(signal, &action, nullptr);
  }
  if (__sanitizer_set_death_callback != nullptr) {
    __sanitizer_set_death_callback([] { call_fatal_handler(0); });
  }
  return nullptr;
}

void stop_after(std::chrono::milliseconds delay) {
  static std::optional<timer_t> timer;
  if (timer) timer_delete(*std::exchange(timer, std::nullopt));
  sigevent event{};
  event.sigev_notify = SIGEV_SIGNAL;
  event.sigev_signo = stop_signal();
  timer_t made{};
  if (delay.count() <= 0 || timer_create(CLOCK_MONOTONIC, &event, &made) != 0) return;
  timer = made;
  const itimerspec when{.it_interval = {},
                        .it_value = {delay.count() / 1000, delay.count() % 1000 * 1'000'000}};
  timer_settime(made, 0, &when, nullptr);
}

void end_after(std::chrono::seconds delay) {
  std::signal(SIGALRM, SIG_DFL);
  alarm(static_cast<unsigned>(delay.count()));
}

void end_with_parent(int signal) { prctl(PR_SET_PDEATHSIG, signal); }

void start_own_group() { setpgid(0, 0); }

}  // namespace assay::detail::os
