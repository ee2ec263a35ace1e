#include "assay/system/inheritance.hpp"

#include <fcntl.h>
#include <link.h>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <iostream>
#include <memory>
#include <sstream>
#include <unordered_set>
#include <utility>

#include "assay/base/text.hpp"
#include "assay/system/files.hpp"
#include "assay/system/instruments.hpp"
#include "assay/system/process_tree.hpp"
#include "assay/system/signals.hpp"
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

int thread_count() {
  // A folder's links are its subfolders and two more.
  struct stat status {};
  return stat("/proc/self/task", &status) == 0 ? static_cast<int>(status.st_nlink) - 2 : 1;
}

bool has_timer() {
  for (const auto which : {ITIMER_REAL, ITIMER_VIRTUAL, ITIMER_PROF}) {
    itimerval timer{};
    if (getitimer(which, &timer) == 0 && timerisset(&timer.it_value)) return true;
  }
  const std::string timers = read_file_if_present("/proc/self/timers").value_or("");
  const std::string own = "signal: " + std::to_string(stop_signal()) + "/";
  return std::ranges::any_of(lines(timers), [&](std::string_view line) {
    return line.starts_with("signal: ") && !line.starts_with(own);
  });
}

struct Mapping {
  char* start;
  std::size_t size;
  bool is_shared;
};

std::vector<Mapping> writable_mappings() {
  std::vector<Mapping> found;
  const std::string maps = read_file("/proc/self/maps");
  for (const std::string_view line : lines(maps)) {
    void* start = nullptr;
    void* end = nullptr;
    std::array<char, 4> access{};  // Such as "rw-p".
    std::sscanf(std::string(line).c_str(), "%p-%p %4c", &start, &end, access.data());
    if (access[1] != 'w') continue;
    found.push_back(
        {.start = static_cast<char*>(start),
         .size = static_cast<std::size_t>(static_cast<char*>(end) - static_cast<char*>(start)),
         .is_shared = access[3] == 's'});
  }
  return found;
}

/// A fork copies one table entry for each page.
void move_heap_to_huge_pages() {
#ifdef __GLIBC__
  constexpr int collapse = 25;  // MADV_COLLAPSE, from Linux 6.1; an older one refuses, harmlessly.
  constexpr std::size_t worth_it = std::size_t{4} << 20;
  const std::size_t size = mallinfo2().arena;
  if (size < worth_it) return;
  char* const end = static_cast<char*>(sbrk(0));
  const std::size_t into_page =
      reinterpret_cast<std::uintptr_t>(end - size) % static_cast<std::size_t>(getpagesize());
  madvise(end - size - into_page, size, collapse);
#endif
}

/// A leak check reads megabytes that nothing has touched, at a page fault for each page. Here they
/// are mapped once, to the zero page, and each fork inherits that.
void map_untouched_pages() {
  constexpr int populate = 22;                            // MADV_POPULATE_READ, from Linux 5.14.
  constexpr std::size_t largest = std::size_t{32} << 20;  // Shadow memory is terabytes.
  for (const Mapping& mapping : writable_mappings()) {
    if (!mapping.is_shared && mapping.size <= largest) {
      madvise(mapping.start, mapping.size, populate);
    }
  }
}

/// The C++ library finds each function that it calls at the first call, which takes a dozen pages.
void bind_common_calls() {
  static const std::ios_base::Init streams;
  // Through pointers, so that it is the library which makes the calls.
  std::ostream& (*const volatile flush)(std::ostream&) = std::flush;
  std::wostream& (*const volatile flush_wide)(std::wostream&) = std::flush;
  flush(std::clog);
  flush_wide(std::wclog);
  std::unordered_set<std::string> words = {
      std::to_string(std::chrono::system_clock::now().time_since_epoch().count())};
  std::stringstream text;
  text << *words.begin() << words.size() << 0.5;
  words.insert(text.str());
#ifdef __GLIBCXX__
  // At exit the library destroys its error categories, which hold nothing.
  alignas(std::error_category) std::array<char, sizeof(std::error_category)> category{};
  std::memcpy(category.data(), static_cast<const void*>(&std::iostream_category()),
              category.size());
  std::destroy_at(std::launder(reinterpret_cast<std::error_category*>(category.data())));
#endif
}

}  // namespace

void keep_descriptors_private() {
  for (const int descriptor : further_descriptors()) fcntl(descriptor, F_SETFD, FD_CLOEXEC);
}

bool has_company(std::size_t threads) {
  siginfo_t child{};
  return std::cmp_greater(thread_count(), threads) ||
         waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) == 0 || has_timer();
}

bool fork_loses_nothing() { return !has_company(1); }

bool can_fork_at_start() {
#ifdef ASSAY_FORKS_AT_START
  const auto is_other = [](dl_phdr_info* object, std::size_t /*size*/, void* /*data*/) {
    const std::string_view path = object->dlpi_name;
    const std::string_view name = path.substr(path.rfind('/') + 1);
    constexpr std::array runtime = {"ld-linux",     "ld64.so",      "linux-",     "libc.so",
                                    "libm.so",      "libdl.so",     "librt.so",   "libpthread.so",
                                    "libatomic.so", "libstdc++.so", "libgcc_s.so"};
    return name.empty() || std::ranges::any_of(
                               runtime, [&](const char* start) { return name.starts_with(start); })
               ? 0
               : 1;
  };
  return dl_iterate_phdr(is_other, nullptr) == 0;
#else
  return false;
#endif
}

void make_forks_cheap() {
  bind_common_calls();
  move_heap_to_huge_pages();
  if (checks_for_leaks()) map_untouched_pages();
}

}  // namespace assay::detail::os
