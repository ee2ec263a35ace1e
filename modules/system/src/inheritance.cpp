#include "assay/system/inheritance.hpp"

#include <fcntl.h>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>

#include <csignal>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/system/files.hpp"
#include "assay/system/folder.hpp"
#include "assay/system/instruments.hpp"
#include "assay/system/process_tree.hpp"

namespace assay::detail::os {
namespace {

std::vector<int> further_descriptors() {
  std::vector<int> open;
  for (const std::string& name : list_folder("/proc/self/fd")) {
    const auto number = static_cast<int>(parse_unsigned(name).value_or(0));
    // The listing's own descriptor is closed by now.
    if (number > STDERR_FILENO && fcntl(number, F_GETFD) >= 0) open.push_back(number);
  }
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

std::string unforkable_state(int own_descriptor, const SharedMemory& own_memory) {
  if (thread_count() > 1) return "a thread";
  if (has_children()) return "a child process";
  for (const int descriptor : further_descriptors()) {
    if (descriptor != own_descriptor) return "an open descriptor";
  }
  const std::string maps = read_file("/proc/self/maps");
  const std::string own = fmt::format("{:x}-", reinterpret_cast<std::uintptr_t>(own_memory.data()));
  for (const std::string_view line : lines(maps)) {
    // "begin-end rwxs ..."
    const std::string_view access = line.substr(line.find(' ') + 1, 4);
    const std::string_view range = line.substr(line.find_first_not_of('0'));
    if (access[1] == 'w' && access[3] == 's' && !range.starts_with(own)) return "shared memory";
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

bool has_shared_memory_of(int id, int maker) {
  try {
    return read_file(fmt::format("/proc/{}/maps", id))
               .find(fmt::format("/memfd:assay-{} ", maker)) != std::string::npos;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace assay::detail::os
