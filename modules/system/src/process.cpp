#include "assay/system/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <iostream>

#include "assay/base/format.hpp"
#include "assay/system/instruments.hpp"
#include "assay/system/signals.hpp"

namespace assay::detail::os {
namespace {

std::atomic<unsigned> ended_children = 0;

std::vector<char*> c_strings(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& string : strings) pointers.push_back(const_cast<char*>(string.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

struct SpawnSettings {
  posix_spawn_file_actions_t actions{};
  posix_spawnattr_t attributes{};

  explicit SpawnSettings(const Spawn& how) {
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    connect(how.input, STDIN_FILENO);
    connect(how.output, STDOUT_FILENO);
    connect(how.errors, STDERR_FILENO);
    for (const int descriptor : how.shared) connect(descriptor, descriptor);
    if (!how.folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, how.folder.c_str());
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_setsigmask(&attributes, &none);
    sigset_t broken_pipe = none;
    sigaddset(&broken_pipe, SIGPIPE);
    posix_spawnattr_setsigdefault(&attributes, &broken_pipe);
    const int flags = POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
                      (how.own_group ? POSIX_SPAWN_SETPGROUP : 0);
    posix_spawnattr_setflags(&attributes, static_cast<short>(flags));
  }
  ~SpawnSettings() {
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
  }
  SpawnSettings(const SpawnSettings&) = delete;
  SpawnSettings& operator=(const SpawnSettings&) = delete;

  void connect(int from, int to) {
    if (from == Spawn::null) {
      posix_spawn_file_actions_addopen(&actions, to, "/dev/null", O_RDWR, 0);
    } else if (from != Spawn::inherit) {
      posix_spawn_file_actions_adddup2(&actions, from, to);
    }
  }
};

}  // namespace

std::string ExitStatus::describe() const {
  if (signal == 0) return fmt::format("status {}", code);
  const char* name = sigabbrev_np(signal);
  if (name == nullptr) return fmt::format("signal {}", signal);
  return fmt::format("SIG{} ({})", name, sigdescr_np(signal));
}

Child::Child(Child&& other) noexcept
    : id_(std::exchange(other.id_, 0)),
      kept_(std::move(other.kept_)),
      exit_descriptor_(std::move(other.exit_descriptor_)),
      status_(other.status_) {}

Child::~Child() {
  if (id_ == 0 || status_) return;
  signal(SIGKILL);
  reap(0);
}

int Child::exit_descriptor() {
  if (!exit_descriptor_) {
    // Valgrind warns, in the user's report, of each system call that it does not know.
    exit_descriptor_.emplace(under_valgrind() ? -1
                                              : static_cast<int>(syscall(SYS_pidfd_open, id_, 0)));
  }
  return exit_descriptor_->get();
}

std::optional<ExitStatus> Child::reap(int options) {
  if (status_) return status_;
  int status = 0;
  rusage usage{};
  const auto ended = TEMP_FAILURE_RETRY(wait4(id_, &status, options, &usage));
  if (ended == 0) return std::nullopt;
  ended_children.fetch_add(1, std::memory_order_relaxed);
  if (ended < 0) return status_ = ExitStatus{.code = ExitStatus::unknown};
  return status_ = ExitStatus{.code = WIFEXITED(status) ? WEXITSTATUS(status) : 0,
                              .signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0,
                              .peak_memory_bytes = usage.ru_maxrss * 1024};
}

std::optional<ExitStatus> Child::poll() { return reap(WNOHANG); }

ExitStatus Child::wait() { return reap(0).value_or(ExitStatus{.code = ExitStatus::unknown}); }

void Child::signal(int number) const {
  if (id_ != 0 && !status_) kill(id_, number);
}

unsigned children_waited_for() { return ended_children.load(std::memory_order_relaxed); }

Child spawn(const Spawn& how) {
  const SpawnSettings settings(how);
  const std::vector<char*> arguments = c_strings(how.arguments);
  const bool changed = !how.environment.empty();
  const auto entries = changed ? environment_with(how.environment) : std::vector<std::string>();
  const std::vector<char*> environment = c_strings(entries);
  auto kept = std::make_unique<KeptStatuses>();
  pid_t id = 0;
  errno = posix_spawnp(&id, how.arguments.at(0).c_str(), &settings.actions, &settings.attributes,
                       arguments.data(), changed ? environment.data() : environ);
  if (errno != 0) {
    const int reason = errno;
    const bool no_folder = !how.folder.empty() && access(how.folder.c_str(), X_OK) != 0;
    errno = reason;
    throw_errno("start", no_folder
                             ? fmt::format("{} in the folder {}", how.arguments[0], how.folder)
                             : how.arguments[0]);
  }
  return Child(id, std::move(kept));
}

Captured run_capturing(Spawn how) {
  Pipe pipe = make_pipe();
  how.output = pipe.write.get();
  if (how.errors == Spawn::inherit) how.errors = pipe.write.get();
  Child child = spawn(how);
  pipe.write.close();
  std::string output = read_to_end(pipe.read.get());
  return {child.wait(), std::move(output)};
}

bool can_fork() {
#ifdef ASSAY_PORTABLE
  return false;
#else
  return true;
#endif
}

std::optional<Child> fork_child(Fork kind) {
  if (kind == Fork::copy) flush_streams();
  if (kind == Fork::new_start) ended_children = 0;
  const pid_t parent = getpid();
  auto kept = std::make_unique<KeptStatuses>();
  const pid_t id = kind == Fork::copy ? fork() : _Fork();
  if (id < 0) throw_errno("start a process");
  if (id > 0) return Child(id, std::move(kept));
  KeptStatuses::forget_all();
  end_with_parent();
  if (getppid() != parent) exit_now(EXIT_FAILURE);
  return std::nullopt;
}

void become(const std::vector<std::string>& arguments) {
  flush_streams();
  execvp(arguments.at(0).c_str(), c_strings(arguments).data());
  throw_errno("start", arguments[0]);
}

void exit_now(int status) { _exit(status); }

namespace {
void (*immediate_exit_handler)() = nullptr;
}

void at_immediate_exit(void (*handler)()) { immediate_exit_handler = handler; }

void announce_immediate_exit() {
  if (immediate_exit_handler != nullptr) immediate_exit_handler();
}

void flush_streams() {
  static const std::ios_base::Init streams;  // The supervisor runs before the program's own.
  const auto flush = [](auto& stream) {
    // One that was told to throw is left to its owner.
    if (stream.exceptions() == std::ios::goodbit) stream.flush();
  };
  flush(std::cout);
  flush(std::cerr);
  flush(std::clog);
  flush(std::wcout);
  flush(std::wcerr);
  flush(std::wclog);
  std::fflush(nullptr);
}

}  // namespace assay::detail::os
