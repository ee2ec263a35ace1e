#include "assay/system/process.hpp"

#include <fcntl.h>
#include <pthread.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <csignal>

#include "../process_calls.hpp"
#include "assay/base/format.hpp"
#include "assay/system/inheritance.hpp"
#include "assay/system/signals.hpp"
#include "posix.hpp"

namespace assay::detail::os {

namespace {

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

[[gnu::destructor]] void after_all_statics() { call_last_handlers(); }

}  // namespace

int Child::exit_descriptor() {
  if (!exit_descriptor_) exit_descriptor_ = open_exit_descriptor(id_);
  return exit_descriptor_->get();
}

std::optional<ExitStatus> Child::ask_for_status(bool waits) {
  int status = 0;
  rusage usage{};
  const pid_t ended = retried([&] { return wait4(id_, &status, waits ? 0 : WNOHANG, &usage); });
  if (ended == 0) return std::nullopt;
  if (ended < 0) return ExitStatus{.code = ExitStatus::unknown};
  return ExitStatus{.code = WIFEXITED(status) ? WEXITSTATUS(status) : 0,
                    .signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0,
                    .peak_memory_bytes = usage.ru_maxrss * bytes_of_peak_unit()};
}

void Child::pause() const { signal(SIGSTOP); }

Child spawn(const Spawn& how) {
  const SpawnSettings settings(how);
  const std::vector<char*> arguments = c_strings(how.arguments);
  const bool changed = !how.environment.empty();
  const auto entries = changed ? environment_with(how.environment) : std::vector<std::string>();
  const std::vector<char*> environment = c_strings(entries);
  auto kept = std::make_unique<KeptStatuses>();
  pid_t id = 0;
  errno = posix_spawnp(&id, how.arguments.at(0).c_str(), &settings.actions, &settings.attributes,
                       arguments.data(), changed ? environment.data() : own_variables());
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

bool can_fork() {
#ifdef ASSAY_PORTABLE
  return false;
#else
  return true;
#endif
}

std::optional<Child> fork_child(Fork kind) {
  if (kind == Fork::copy) flush_streams();
  if (kind == Fork::new_start) forget_children_waited_for();
  const pid_t parent = getpid();
  auto kept = std::make_unique<KeptStatuses>();
  const pid_t id = kind == Fork::copy ? fork() : fork_unannounced();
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

void in_each_fork(void (*handler)()) { pthread_atfork(nullptr, nullptr, handler); }

void redirect_streams(int output) {
  duplicate(output, STDOUT_FILENO);
  duplicate(output, STDERR_FILENO);
  Descriptor nothing(open("/dev/null", O_RDWR));  // NOLINT(android-cloexec-open): it is inherited
  if (nothing.get() == STDIN_FILENO) {
    nothing.release();
  } else {
    duplicate(nothing.get(), STDIN_FILENO);
  }
}

}  // namespace assay::detail::os
