#include "assay/system/inheritance.hpp"

#include <fcntl.h>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>

#include <csignal>

#include "assay/base/text.hpp"
#include "assay/system/files.hpp"
#include "assay/system/instruments.hpp"
#include "assay/system/process_tree.hpp"
#include "proc.hpp"

namespace assay::detail::os {
namespace {

std::vector<int> further_descriptors() {
  std::vector<int> open = numbers_in("/proc/self/fd");
  // The listing's own descriptor is closed by now.
  std::erase_if(open,
                [](int number) { return number <= STDERR_FILENO || fcntl(number, F_GETFD) < 0; });
  return open;
}

bool has_timer() {
  for (const auto which : {ITIMER_REAL, ITIMER_VIRTUAL, ITIMER_PROF}) {
    itimerval timer{};
    if (getitimer(which, &timer) == 0 && timerisset(&timer.it_value)) return true;
  }
  return !read_file_if_present("/proc/self/timers").value_or("").empty();
}

}  // namespace

void keep_descriptors_private() {
  for (const int descriptor : further_descriptors()) fcntl(descriptor, F_SETFD, FD_CLOEXEC);
}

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

std::string unforkable_state(int own_descriptor) {
  if (thread_count() > 1) return "a thread";
  if (has_children()) return "a child process";
  for (const int descriptor : further_descriptors()) {
    if (descriptor != own_descriptor) return "an open descriptor";
  }
  const std::string maps = read_file("/proc/self/maps");
  for (const std::string_view line : lines(maps)) {
    // "begin-end rwxs ..."
    const std::string_view access = line.substr(line.find(' ') + 1, 4);
    const bool is_own = line.find(" /memfd:assay-") != std::string_view::npos;
    if (access[1] == 'w' && access[3] == 's' && !is_own) return "shared memory";
  }
  if (has_timer()) return "a timer";
  if (struct sigaction action{};
      sigaction(SIGCHLD, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) {
    return "a SIGCHLD handler";
  }
  // Its file is named once, after the process, so each fork would overwrite the last one's.
  if (writes_llvm_profile()) return "an llvm-cov profile";
  return {};
}

void make_forks_cheap() {
  constexpr int collapse = 25;  // MADV_COLLAPSE, from Linux 6.1; an older one refuses, harmlessly.
  constexpr std::size_t worth_it = std::size_t{4} << 20;
  const std::size_t size = mallinfo2().arena;
  if (size < worth_it) return;
  char* const end = static_cast<char*>(sbrk(0));
  const std::size_t into_page =
      reinterpret_cast<std::uintptr_t>(end - size) % static_cast<std::size_t>(getpagesize());
  madvise(end - size - into_page, size, collapse);
}

}  // namespace assay::detail::os
