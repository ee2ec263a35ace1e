#include "assay/system/process_tree.hpp"

#include <sys/resource.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>

#include "../process_calls.hpp"
#include "assay/system/memory.hpp"
#include "posix.hpp"

namespace assay::detail::os {

namespace {

bool adopts_orphans = false;

void reap_all_but(int own, int options) {
  while (true) {
    siginfo_t info{};
    if (retried([&] { return waitid(P_ALL, 0, &info, WEXITED | WNOWAIT | options); }) != 0) return;
    if (info.si_pid == 0 || info.si_pid == own) return;
    waitpid(info.si_pid, nullptr, 0);
  }
}

}  // namespace

void adopt_orphans() { adopts_orphans = become_reaper(); }

void reap_orphans(int own) { reap_all_but(own, WNOHANG); }

void reap_orphans_until_end_of(int own) { reap_all_but(own, 0); }

bool has_children() {
  siginfo_t info{};
  return waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT | any_child()) == 0;
}

std::vector<ProcessInfo> kill_descendants(int group) {
  return kill_all([&]() -> std::optional<std::vector<ProcessInfo>> {
    while (waitpid(-1, nullptr, WNOHANG | any_child()) > 0) {
    }
    const bool has_orphans = !adopts_orphans && signal_group(group, 0);
    if (!has_orphans && !has_children()) return std::nullopt;
    const std::vector<ProcessInfo> all = all_processes();
    std::vector<ProcessInfo> left = descendants_among(all, getpid());
    std::ranges::copy_if(all, std::back_inserter(left), [&](const ProcessInfo& process) {
      return has_orphans && process.group == group && !process.zombie;
    });
    return left.empty() && !has_children() ? std::nullopt : std::optional(std::move(left));
  });
}

bool signal_group(int id, int number) { return id > 1 && killpg(id, number) == 0; }

void send_signal(int id, int number) {
  if (id > 0) kill(id, number);
}

int process_id() { return getpid(); }

int parent_id() { return getppid(); }

std::int64_t own_peak_memory_bytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss * bytes_of_peak_unit();
}

}  // namespace assay::detail::os
