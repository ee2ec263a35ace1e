// A seccomp filter hands each system call that takes a path to a thread of this process, which lets
// it go on. Unlike ptrace, that suits sanitizers and debuggers; unlike a preloaded library, it sees
// the loader, static programs and raw system calls.
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/un.h>
#include <sys/utsname.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <climits>
#include <cstring>
#include <future>
#include <thread>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/system/files.hpp"
#include "assay/system/instruments.hpp"
#include "assay/system/threads.hpp"

namespace assay::detail::os {
namespace {

using UseKind = FileUse::Kind;

/// The positions of a call's arguments.
struct WatchedCall {
  static constexpr std::size_t none = 9;
  int number;
  UseKind kind;
  std::size_t path = 0;
  std::size_t folder = none;
  std::size_t flags = none;
};

std::vector<WatchedCall> watched_calls() {
  return {
      {SYS_openat, UseKind::reads, 1, 0, 2},
      {SYS_openat2, UseKind::reads, 1, 0},
      {SYS_statx, UseKind::looks, 1, 0},
      {SYS_faccessat, UseKind::looks, 1, 0},
      {SYS_faccessat2, UseKind::looks, 1, 0},
      {SYS_readlinkat, UseKind::looks, 1, 0},
      {SYS_chdir, UseKind::looks},
      {SYS_getxattr, UseKind::looks},
      {SYS_execve, UseKind::starts},
      {SYS_execveat, UseKind::starts, 1, 0},
      {SYS_connect, UseKind::connects, 1},
      {SYS_bind, UseKind::unknown},
      {SYS_io_uring_setup, UseKind::opens_ring},
      {SYS_open_by_handle_at, UseKind::unknown},
#ifdef SYS_newfstatat
      {SYS_newfstatat, UseKind::looks, 1, 0},
#endif
#ifdef SYS_fstatat64
      {SYS_fstatat64, UseKind::looks, 1, 0},
#endif
#ifdef SYS_open
      {SYS_open, UseKind::reads, 0, WatchedCall::none, 1},
      {SYS_stat, UseKind::looks},
      {SYS_lstat, UseKind::looks},
      {SYS_access, UseKind::looks},
      {SYS_readlink, UseKind::looks},
#endif
  };
}

/// The text at `address`. Nothing when the process keeps its memory to itself. Reads no page that
/// the call would not, since `watch_variables` tells by pages what was read.
std::optional<std::string> text_at(const seccomp_notif& call, std::uint64_t address) {
  constexpr std::size_t smallest_page = 4096;
  std::string text;
  while (text.size() < PATH_MAX) {
    const auto next = static_cast<std::uintptr_t>(address + text.size());
    std::string part(smallest_page - next % smallest_page, '\0');
    const iovec here{part.data(), part.size()};
    const iovec there{reinterpret_cast<void*>(next), part.size()};  // NOLINT(*-no-int-to-ptr)
    if (process_vm_readv(static_cast<pid_t>(call.pid), &here, 1, &there, 1, 0) < 0 &&
        errno != EFAULT)
      return std::nullopt;
    const std::size_t end = part.find('\0');
    text.append(part, 0, end);
    if (end != std::string::npos) break;
  }
  return text;
}

/// Empty for a socket that has no path.
std::string path_of_socket(const seccomp_notif& call, std::uint64_t address) {
  const sa_family_t local = AF_UNIX;
  const auto* family = reinterpret_cast<const char*>(&local);
  if (text_at(call, address) != std::string(family, strnlen(family, sizeof local))) return {};
  return text_at(call, address + offsetof(sockaddr_un, sun_path)).value_or("");
}

/// Nothing for a call that reads no file, or only one that is open already.
std::optional<FileUse> use_in(const seccomp_notif& call, const WatchedCall& form) {
  const FileUse unknown{UseKind::unknown};
  if (form.kind == UseKind::unknown) return unknown;
  if (form.kind == UseKind::opens_ring)
    return FileUse{form.kind, real_path(fmt::format("/proc/{}/exe", call.pid))};
  const std::uint64_t address = call.data.args[form.path];
  const bool connects = form.kind == UseKind::connects;
  const auto path = connects ? path_of_socket(call, address) : text_at(call, address);
  if (!path || (connects && path->empty())) return unknown;
  FileUse use{form.kind, *path};
  if (use.path.empty()) return std::nullopt;
  if (form.flags != WatchedCall::none) {
    const auto flags = static_cast<int>(call.data.args[form.flags]);
    if ((flags & (O_TRUNC | O_EXCL)) != 0) {
      use.kind = UseKind::makes;
    } else if ((flags & O_ACCMODE) == O_WRONLY || (flags & O_TMPFILE) == O_TMPFILE) {
      return std::nullopt;
    }
  }
  if (use.path.starts_with('/')) return use;
  const int folder =
      form.folder == WatchedCall::none ? AT_FDCWD : static_cast<int>(call.data.args[form.folder]);
  const std::string link = folder == AT_FDCWD ? fmt::format("/proc/{}/cwd", call.pid)
                                              : fmt::format("/proc/{}/fd/{}", call.pid, folder);
  std::array<char, PATH_MAX> base{};
  if (readlink(link.c_str(), base.data(), base.size() - 1) <= 0) return unknown;
  use.path = fmt::format("{}/{}", base.data(), use.path);
  return use;
}

std::atomic<bool> denies_privileges = false;

bool loses_privileges(const std::string& program) {
  struct stat status {};
  return denies_privileges && stat(program.c_str(), &status) == 0 &&
         ((status.st_mode & (S_ISUID | S_ISGID)) != 0 ||
          getxattr(program.c_str(), "security.capability", nullptr, 0) > 0);
}

[[noreturn]] void answer_calls(int listener, const std::function<void(const FileUse&)>& observe) {
  const std::vector<WatchedCall> forms = watched_calls();
  const auto own = static_cast<std::uint32_t>(getpid());
  // This process makes a call before it starts any other.
  std::uint32_t own_architecture = 0;
  while (true) {
    seccomp_notif call{};
    if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &call) != 0) continue;
    if (call.pid == own) {
      own_architecture = call.data.arch;
    } else if (call.data.arch != own_architecture) {
      observe({UseKind::unknown});
    } else if (const auto use =
                   use_in(call, *std::ranges::find(forms, call.data.nr, &WatchedCall::number))) {
      observe(*use);
      if (use->kind == UseKind::starts && loses_privileges(use->path))
        observe({UseKind::is_denied, use->path});
    }
    seccomp_notif_resp answer{.id = call.id, .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE};
    ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &answer);
  }
}

/// Linux 5.0 can hand a call over, but only 5.5 can let it go on.
bool can_continue_calls() {
  utsname system{};
  uname(&system);
  const std::vector<std::string_view> parts = split(system.release, '.');
  return parts.size() > 1 &&
         parse_unsigned(parts[0]).value_or(0) * 1000 + parse_unsigned(parts[1]).value_or(0) >= 5005;
}

/// Gives the descriptor that the calls come by, or a negative number.
int install_filter() {
  const std::vector<WatchedCall> forms = watched_calls();
  std::vector<sock_filter> code = {{BPF_LD | BPF_W | BPF_ABS, 0, 0, offsetof(seccomp_data, nr)}};
  for (std::size_t i = 0; i < forms.size(); ++i) {
    code.push_back({BPF_JMP | BPF_JEQ | BPF_K, static_cast<std::uint8_t>(forms.size() - i), 0,
                    static_cast<std::uint32_t>(forms[i].number)});
  }
  code.push_back({BPF_RET | BPF_K, 0, 0, SECCOMP_RET_ALLOW});
  code.push_back({BPF_RET | BPF_K, 0, 0, SECCOMP_RET_USER_NOTIF});
  const sock_fprog program{static_cast<std::uint16_t>(code.size()), code.data()};
  const auto attempt = [&] {
    return static_cast<int>(
        syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
                SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_SPEC_ALLOW, &program));
  };
  const int listener = attempt();
  denies_privileges = listener < 0 && errno == EACCES;
  return denies_privileges && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 ? attempt() : listener;
}

}  // namespace

bool watch_file_uses(std::function<void(const FileUse&)> observe) {
  if (!can_continue_calls() || under_valgrind()) return false;
  // The thread comes first, or the filter would be its own too.
  std::promise<int> installed;
  start_background_thread([listener = installed.get_future().share(),
                           observer = std::move(observe)] {
    if (const int descriptor = listener.get(); descriptor >= 0) answer_calls(descriptor, observer);
  }).detach();

  const int listener = install_filter();
  // From Linux 6.6 this has both sides of a call run on one processor, which is far quicker.
  constexpr unsigned long set_flags = _IOW('!', 4, std::uint64_t);
  if (listener >= 0) ioctl(listener, set_flags, 1UL);
  installed.set_value(listener);
  return listener >= 0 && exists("/");
}

}  // namespace assay::detail::os
