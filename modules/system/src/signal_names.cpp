// Signals by name. The words are the same on every system, since outcomes and snapshots keep them.
#include <algorithm>
#include <array>
#include <csignal>

#include "assay/base/format.hpp"
#include "assay/system/process.hpp"

namespace assay::detail::os {

namespace {

struct KnownSignal {
  int number;
  std::string_view name;
  std::string_view meaning;
  bool is_crash = false;
};

constexpr std::array known_signals = {
    KnownSignal{SIGINT, "SIGINT", "Interrupt"},
    KnownSignal{SIGILL, "SIGILL", "Illegal instruction", true},
    KnownSignal{5, "SIGTRAP", "Trace/breakpoint trap", true},
    KnownSignal{6, "SIGABRT", "Aborted", true},
    KnownSignal{SIGFPE, "SIGFPE", "Floating point exception", true},
    KnownSignal{kill_signal, "SIGKILL", "Killed"},
    KnownSignal{SIGSEGV, "SIGSEGV", "Segmentation fault", true},
    KnownSignal{SIGTERM, "SIGTERM", "Terminated"},
#ifndef _WIN32
    KnownSignal{SIGHUP, "SIGHUP", "Hangup"},
    KnownSignal{SIGQUIT, "SIGQUIT", "Quit"},
    KnownSignal{SIGBUS, "SIGBUS", "Bus error", true},
    KnownSignal{SIGUSR1, "SIGUSR1", "User defined signal 1"},
    KnownSignal{SIGUSR2, "SIGUSR2", "User defined signal 2"},
    KnownSignal{SIGPIPE, "SIGPIPE", "Broken pipe"},
    KnownSignal{SIGALRM, "SIGALRM", "Alarm clock"},
    KnownSignal{SIGXCPU, "SIGXCPU", "CPU time limit exceeded"},
    KnownSignal{SIGXFSZ, "SIGXFSZ", "File size limit exceeded"},
    KnownSignal{SIGVTALRM, "SIGVTALRM", "Virtual timer expired"},
    KnownSignal{SIGPROF, "SIGPROF", "Profiling timer expired"},
    KnownSignal{SIGSYS, "SIGSYS", "Bad system call", true},
#endif
#ifdef __linux__
    KnownSignal{SIGSTKFLT, "SIGSTKFLT", "Stack fault"},
    KnownSignal{SIGPOLL, "SIGPOLL", "I/O possible"},
    KnownSignal{SIGPWR, "SIGPWR", "Power failure"},
#endif
};

const KnownSignal* known_signal(int number) {
  const auto found = std::ranges::find(known_signals, number, &KnownSignal::number);
  return found != known_signals.end() ? &*found : nullptr;
}

}  // namespace

std::optional<int> signal_named(std::string_view name) {
  const auto found = std::ranges::find(known_signals, name, &KnownSignal::name);
  return found != known_signals.end() ? std::optional(found->number) : std::nullopt;
}

bool is_crash_signal(int signal) {
  const KnownSignal* known = known_signal(signal);
  return known != nullptr && known->is_crash;
}

std::string ExitStatus::describe() const {
  if (signal == 0) return fmt::format("status {}", code);
  const KnownSignal* known = known_signal(signal);
  if (known == nullptr) return fmt::format("signal {}", signal);
  return fmt::format("{} ({})", known->name, known->meaning);
}

}  // namespace assay::detail::os
