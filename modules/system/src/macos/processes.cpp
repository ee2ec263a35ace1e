// Processes as only macOS has them.
#include <crt_externs.h>
#include <dlfcn.h>
#include <libproc.h>
#include <mach-o/dyld.h>
#include <pthread.h>
#include <sys/event.h>
#include <sys/proc.h>
#include <sys/sysctl.h>

#include <algorithm>
#include <cstring>

#include "../posix/posix.hpp"
#include "../process_calls.hpp"
#include "../stack_calls.hpp"
#include "assay/base/text.hpp"
#include "assay/system/signals.hpp"
#include "assay/system/threads.hpp"

namespace assay::detail::os {

namespace {

template <class Facts>
std::optional<Facts> ask_about(int id, int flavour) {
  Facts facts{};
  return proc_pidinfo(id, flavour, 0, &facts, sizeof facts) == sizeof facts ? std::optional(facts)
                                                                            : std::nullopt;
}

/// The kernel gives a count, the executable, padding, that many arguments, and the environment.
std::vector<std::string> start_words_of(int id, bool wants_arguments) {
  std::array name = {CTL_KERN, KERN_PROCARGS2, id};
  std::string bytes(std::size_t{1} << 20, '\0');
  std::size_t size = bytes.size();
  int count = 0;
  if (sysctl(name.data(), 3, bytes.data(), &size, nullptr, 0) != 0 || size <= sizeof count)
    return {};
  std::memcpy(&count, bytes.data(), sizeof count);
  const std::size_t first =
      std::min(bytes.find_first_not_of('\0', bytes.find('\0', sizeof count)), size);
  const std::vector<std::string_view> words =
      split(std::string_view(bytes).substr(first, size - first), '\0');
  const auto middle = words.begin() + std::min<std::ptrdiff_t>(count, std::ssize(words));
  return {wants_arguments ? words.begin() : middle, wants_arguments ? middle : words.end()};
}

}  // namespace

std::vector<int> process_ids() {
  std::vector<int> ids(static_cast<std::size_t>(std::max(proc_listallpids(nullptr, 0), 0)) + 64);
  ids.resize(static_cast<std::size_t>(
      std::max(proc_listallpids(ids.data(), static_cast<int>(ids.size() * sizeof(int))), 0)));
  return ids;
}

std::optional<ProcessInfo> process_info(int id) {
  const auto facts = ask_about<proc_taskallinfo>(id, PROC_PIDTASKALLINFO);
  if (!facts) return std::nullopt;
  return ProcessInfo{.id = id,
                     .parent = static_cast<int>(facts->pbsd.pbi_ppid),
                     .group = static_cast<int>(facts->pbsd.pbi_pgid),
                     .name = facts->pbsd.pbi_comm,
                     .zombie = facts->pbsd.pbi_status == SZOMB,
                     .resident_bytes = static_cast<std::int64_t>(facts->ptinfo.pti_resident_size)};
}

bool is_running(int id) { return process_info(id).has_value(); }

std::string working_folder_of(int id) {
  const auto facts = ask_about<proc_vnodepathinfo>(id, PROC_PIDVNODEPATHINFO);
  return facts ? facts->pvi_cdir.vip_path : "";
}

std::vector<ListenedPort> listened_ports(const std::vector<int>& owners) {
  std::vector<ListenedPort> ports;
  std::vector<proc_fdinfo> files(4096);
  for (const int id : process_ids()) {
    const int bytes = proc_pidinfo(id, PROC_PIDLISTFDS, 0, files.data(),
                                   static_cast<int>(files.size() * sizeof files[0]));
    for (const proc_fdinfo& file :
         std::span(files).first(static_cast<std::size_t>(std::max(bytes, 0)) / sizeof files[0])) {
      socket_fdinfo socket{};
      const tcp_sockinfo& tcp = socket.psi.soi_proto.pri_tcp;
      if (file.proc_fdtype == PROX_FDTYPE_SOCKET &&
          proc_pidfdinfo(id, file.proc_fd, PROC_PIDFDSOCKETINFO, &socket, sizeof socket) > 0 &&
          socket.psi.soi_kind == SOCKINFO_TCP && tcp.tcpsi_state == TSI_S_LISTEN)
        ports.push_back({ntohs(static_cast<std::uint16_t>(tcp.tcpsi_ini.insi_lport)),
                         std::ranges::count(owners, id) > 0});
    }
  }
  return ports;
}

std::int64_t own_share_of_memory(const ProcessInfo& process) { return process.resident_bytes; }
std::vector<std::string> command_line_of(int id) { return start_words_of(id, true); }
std::vector<std::string> environment_of(int id) { return start_words_of(id, false); }
std::vector<std::string> own_command_line() {
  return {*_NSGetArgv(), *_NSGetArgv() + *_NSGetArgc()};
}
char**& own_variables() { return *_NSGetEnviron(); }

std::string own_executable() {
  std::array<char, PROC_PIDPATHINFO_MAXSIZE> path{};
  proc_pidpath(getpid(), path.data(), sizeof path);
  return path.data();
}

bool under_debugger() {
  const auto facts = ask_about<proc_bsdinfo>(getpid(), PROC_PIDTBSDINFO);
  return facts && (facts->pbi_flags & PROC_FLAG_TRACED) != 0;
}

Descriptor open_exit_descriptor(int id) {
  Descriptor queue(kqueue());
  struct kevent end {};
  EV_SET(&end, static_cast<std::uintptr_t>(id), EVFILT_PROC, EV_ADD, NOTE_EXIT, 0, nullptr);
  return kevent(queue.get(), &end, 1, nullptr, 0, nullptr) == 0 ? std::move(queue) : Descriptor();
}

void end_with_parent(int signal) {
  // A thread in each test would be too much to pay. A later run ends what is left.
  if (signal == kill_signal) return;
  start_background_thread([signal] {
    const Descriptor parent = open_exit_descriptor(getppid());
    for (Interest end{parent.get()}; parent && !end.ready;)
      wait_for({&end, 1}, std::chrono::hours(1));
    kill(getpid(), signal);
  }).detach();
}

CodePlace named_place_of(std::uintptr_t address, std::span<char> /*name*/) {
  Dl_info found{};
  if (dladdr(reinterpret_cast<void*>(address), &found) == 0) return {address};
  return {address - reinterpret_cast<std::uintptr_t>(found.dli_fbase), found.dli_fname};
}

std::int64_t bytes_of_peak_unit() { return 1; }
pid_t fork_unannounced() { return fork(); }
bool become_reaper() { return false; }
int any_child() { return 0; }
void restart_getopt() { optind = optreset = 1; }
int stop_signal() { return SIGXCPU; }
int thread_id() { return static_cast<int>(pthread_mach_thread_np(pthread_self())); }
std::uintptr_t own_thread() { return reinterpret_cast<std::uintptr_t>(pthread_self()); }
void stop_thread(std::uintptr_t id) {
  pthread_kill(reinterpret_cast<pthread_t>(id), stop_signal());
}

}  // namespace assay::detail::os
