// System calls come here by Linux's syscall user dispatch. What needs no system call is made to
// fault: the kernel's clock functions, the processor's time stamp, and std::random_device.
#include "assay/system/start_watch.hpp"

#include <fcntl.h>
#include <link.h>
#include <linux/futex.h>
#include <linux/magic.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/vfs.h>
#include <ucontext.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "assay/system/instruments.hpp"
#include "assay/system/process.hpp"
#include "owned_locks.hpp"
#include "pages.hpp"

namespace assay::detail::os {
#if defined(__x86_64__) && defined(__GLIBC__) && defined(PR_SET_SYSCALL_USER_DISPATCH)

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {
[[gnu::weak]] void __tsan_flush_memory();  // `assay interleave` has most of the others too.
[[gnu::weak]] void _ZNSt13random_device9_M_getvalEv();
[[gnu::visibility("hidden")]] long assay_unwatched_call(long, long, long, long, long, long, long);
[[gnu::visibility("hidden")]] void assay_unwatched_return();
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

// The only code whose system calls reach the kernel during a watch: any call, whose number comes
// last, and the return from a signal handler.
asm(R"(.pushsection .text
  .p2align 5
assay_unwatched_call:
  mov 8(%rsp), %rax
  mov %rcx, %r10
  syscall
  ret
assay_unwatched_return:
  mov $15, %eax
  syscall
  .p2align 5
  .popsection)");

namespace {

template <class A, class B = long, class C = long, class D = long, class E = long>
long unwatched(long number, A a, B b = 0, C c = 0, D d = 0, E e = 0) {
  const auto word = [](auto value) {
    if constexpr (std::is_pointer_v<decltype(value)>) {
      return reinterpret_cast<long>(value);
    } else {
      return static_cast<long>(value);
    }
  };
  return assay_unwatched_call(word(a), word(b), word(c), word(d), word(e), 0, number);
}

/// As the kernel has it. The C library's would return through code that is watched.
struct SignalAction {
  void (*handler)(int, siginfo_t*, void*);
  unsigned long flags;
  void (*restorer)();
  unsigned long mask;
};

struct StartWatch {
  bool has_started = false;
  bool has_used_allocator = false;
  bool is_armed = false;
  const char* harm = nullptr;
  long harmful_call = -1;
  Harmless harmless = {};
  int open_files = 0;
  std::array<SignalAction, 2> actions = {};
  std::span<char> clocks = {};
  char* random_device = nullptr;
  char* variable = nullptr;  ///< The page that its value starts.
  char* heap = nullptr;
  std::size_t mapping_count = 0;
  std::array<std::span<char>, 128> mappings = {};
};
constinit StartWatch start_watch;

constexpr std::array watch_signals = {SIGSYS, SIGSEGV};

void disarm() {
  StartWatch& watch = start_watch;
  if (!std::exchange(watch.is_armed, false)) return;
  unwatched(SYS_prctl, PR_SET_SYSCALL_USER_DISPATCH, PR_SYS_DISPATCH_OFF);
  if (watch.harmless != Harmless::memory_and_clocks) {
    unwatched(SYS_prctl, PR_SET_TSC, PR_TSC_ENABLE);
    unwatched(SYS_mprotect, watch.clocks.data(), watch.clocks.size(), PROT_READ | PROT_EXEC);
  }
  if (watch.variable != nullptr) unwatched(SYS_mprotect, watch.variable, 1, PROT_READ | PROT_WRITE);
  // The page comes from its file again.
  if (watch.random_device != nullptr)
    unwatched(SYS_madvise, page_of(watch.random_device), 1, MADV_DONTNEED);
  for (std::size_t i = 0; i < watch_signals.size(); ++i)
    unwatched(SYS_rt_sigaction, watch_signals[i], &watch.actions[i], 0, sizeof(long));
}

void note_harm(const char* harm) {
  start_watch.harm = harm;
  disarm();
}

/// Devices and the kernel's own files give randomness, times and process ids.
bool is_stored_file(long file) {
  struct stat status;
  struct statfs system;
  return unwatched(SYS_fstat, file, &status) == 0 && unwatched(SYS_fstatfs, file, &system) == 0 &&
         (S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)) &&
         system.f_type != PROC_SUPER_MAGIC && system.f_type != SYSFS_MAGIC;
}

bool only_reads(long number, const greg_t* in) {
  if (number == SYS_openat) return (in[REG_RDX] & (O_ACCMODE | O_CREAT | O_TRUNC)) == O_RDONLY;
  return number == SYS_read || number == SYS_pread64 || number == SYS_lseek ||
         number == SYS_close || number == SYS_fstat || number == SYS_newfstatat ||
         number == SYS_statx || number == SYS_access || number == SYS_getdents64 ||
         (number == SYS_fcntl && in[REG_RSI] >= F_GETFD && in[REG_RSI] <= F_GETFL);
}

bool is_harmless(long number, const greg_t* in) {
  switch (number) {
    case SYS_brk:
    case SYS_munmap:
    case SYS_mremap:
    case SYS_getcwd:
      return true;
    case SYS_mmap:
      return (in[REG_R10] & ~(MAP_FIXED | MAP_NORESERVE)) == (MAP_PRIVATE | MAP_ANONYMOUS);
    case SYS_mprotect:
      return (in[REG_RDX] & PROT_READ) != 0;
    case SYS_madvise:
      return in[REG_RDX] == MADV_DONTNEED || in[REG_RDX] == MADV_NOHUGEPAGE ||
             in[REG_RDX] == MADV_DONTDUMP;
    case SYS_futex:
      return in[REG_RSI] == FUTEX_WAKE_PRIVATE;
    default:
      if (start_watch.harmless == Harmless::memory_and_printing) {
        return in[REG_RDI] == STDOUT_FILENO &&
               (number == SYS_write || number == SYS_fstat || number == SYS_newfstatat);
      }
      return start_watch.harmless == Harmless::memory_and_reading && only_reads(number, in);
  }
}

void note_mapping(long start, long size) {
  StartWatch& watch = start_watch;
  watch.mappings[watch.mapping_count++ % watch.mappings.size()] = {reinterpret_cast<char*>(start),
                                                                   static_cast<std::size_t>(size)};
}

void on_system_call(int /*signal*/, siginfo_t* info, void* context) {
  greg_t* const in = static_cast<ucontext_t*>(context)->uc_mcontext.gregs;
  const long number = info->si_syscall;
  if (!is_harmless(number, in)) {
    start_watch.harmful_call = number;
    in[REG_RIP] -= 2;  // It makes the call again.
    return note_harm("make the system call");
  }
  const long result = in[REG_RAX] = assay_unwatched_call(
      in[REG_RDI], in[REG_RSI], in[REG_RDX], in[REG_R10], in[REG_R8], in[REG_R9], number);
  if (result < 0) return;
  if (number == SYS_mmap && (in[REG_RDX] & PROT_WRITE) != 0) note_mapping(result, in[REG_RSI]);
  if (number == SYS_mremap) note_mapping(result, in[REG_RDX]);
  if (number == SYS_close) --start_watch.open_files;
  if (number == SYS_openat) ++start_watch.open_files;
  if (number == SYS_openat && !is_stored_file(result)) note_harm("read a device");
}

/// The instruction runs again. If it is a crash of the program's own, it then crashes as ever.
void on_fault(int /*signal*/, siginfo_t* info, void* context) {
  const greg_t at = static_cast<ucontext_t*>(context)->uc_mcontext.gregs[REG_RIP];
  note_harm(reinterpret_cast<char*>(at) == start_watch.random_device ? "draw a random number"
            : start_watch.variable != nullptr && page_of(info->si_addr) == start_watch.variable
                ? "read a variable that differs from test to test"
                : "read a clock");
}

bool trap_clocks() {
  auto* const image = reinterpret_cast<char*>(getauxval(AT_SYSINFO_EHDR));
  if (image != nullptr) {
    const auto& header = *reinterpret_cast<const ElfW(Ehdr)*>(image);
    start_watch.clocks = {image, header.e_shoff + header.e_shnum * sizeof(ElfW(Shdr))};
    if (unwatched(SYS_mprotect, image, start_watch.clocks.size(), PROT_READ) != 0) return false;
  }
  return unwatched(SYS_prctl, PR_SET_TSC, PR_TSC_SIGSEGV) == 0;
}

[[gnu::no_sanitize_address]] bool trap_random_device() {
  auto* const code = reinterpret_cast<char*>(&_ZNSt13random_device9_M_getvalEv);
  if (code == nullptr) return true;
  const int executable = PROT_READ | PROT_EXEC;
  if (unwatched(SYS_mprotect, page_of(code), 1, executable | PROT_WRITE) != 0) return false;
  start_watch.random_device = code;
  *static_cast<volatile char*>(code) = '\xf4';  // hlt, which only the kernel may run
  return unwatched(SYS_mprotect, page_of(code), 1, executable) == 0;
}

/// Moves the entry so that its name ends one page, and its value starts the next.
bool trap_variable(char** environment, std::string_view name) {
  for (char** entry = environment; start_watch.variable == nullptr && *entry != nullptr; ++entry) {
    if (name.empty() || std::strncmp(*entry, name.data(), name.size()) != 0) continue;
    const std::size_t size = std::strlen(*entry) + 1;
    void* const pages = mmap(nullptr, small_page + size, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) return false;
    start_watch.variable = static_cast<char*>(pages) + small_page;
    *entry = static_cast<char*>(std::memcpy(start_watch.variable - name.size(), *entry, size));
  }
  return start_watch.variable == nullptr ||
         unwatched(SYS_mprotect, start_watch.variable, 1, PROT_NONE) == 0;
}

/// An allocator takes a random key, and a sanitizer's reads the clock, as it first serves a size.
void use_allocator(bool traps_clocks) {
  const std::size_t largest = traps_clocks && checks_for_leaks() ? std::size_t{128} << 10 : 1;
  for (std::size_t size = 1; size <= largest; size += std::max<std::size_t>(16, size / 8)) {
    void* volatile memory = std::malloc(size);
    std::free(memory);
  }
}

/// A debugger would stop at each of the watch's signals. The C library may not have started yet.
bool is_traced() {
  std::array<char, 512> status = {};
  const long file = unwatched(SYS_open, "/proc/self/status", O_RDONLY | O_CLOEXEC);
  unwatched(SYS_read, file, status.data(), status.size() - 1);
  unwatched(SYS_close, file);
  return std::string_view(status.data(), status.size()).find("\nTracerPid:\t0\n") ==
         std::string_view::npos;
}

std::string name_of_call(long number) {
  for (const auto& [known, name] :
       std::initializer_list<std::pair<long, const char*>>{{SYS_getpid, "getpid"},
                                                           {SYS_openat, "openat"},
                                                           {SYS_mkdir, "mkdir"},
                                                           {SYS_write, "write"},
                                                           {SYS_newfstatat, "stat"},
                                                           {SYS_socket, "socket"},
                                                           {SYS_clone, "clone"},
                                                           {SYS_rt_sigaction, "sigaction"},
                                                           {SYS_getrandom, "getrandom"}}) {
    if (known == number) return name;
  }
  return "numbered " + std::to_string(number);
}

}  // namespace

void start_watching(std::string_view variable, Harmless harmless, char** environment) {
  if (environment == nullptr) environment = environ;
  StartWatch& watch = start_watch;
  watch.harmless = harmless;
  if (!std::exchange(watch.has_started, true)) {
    // Valgrind makes the program's calls as its own, and ThreadSanitizer must see each fork.
    if (!can_fork() || under_valgrind(environment) || __tsan_flush_memory != nullptr) {
      watch.harm = "cannot be watched in this build";
      return;
    }
    if (is_traced()) {
      watch.harm = "cannot be watched under a debugger";
      return;
    }
    watch.heap = static_cast<char*>(sbrk(0));
  }
  if (watch.harm != nullptr) return;
  const bool traps_clocks = harmless != Harmless::memory_and_clocks;
  if (!std::exchange(watch.has_used_allocator, traps_clocks)) use_allocator(traps_clocks);

  constexpr unsigned long has_restorer = 0x04000000;
  for (std::size_t i = 0; i < watch_signals.size(); ++i) {
    const SignalAction action{watch_signals[i] == SIGSYS ? on_system_call : on_fault,
                              SA_SIGINFO | SA_ONSTACK | has_restorer, assay_unwatched_return, 0};
    unwatched(SYS_rt_sigaction, watch_signals[i], &action, &watch.actions[i], sizeof(long));
  }
  watch.is_armed = true;
  unsigned long blocked = 0;
  unwatched(SYS_rt_sigprocmask, SIG_BLOCK, 0, &blocked, sizeof blocked);
  constexpr std::size_t unwatched_code = 32;
  if ((blocked & (1UL << (SIGSYS - 1) | 1UL << (SIGSEGV - 1))) != 0 ||
      !trap_variable(environment, variable) ||
      (traps_clocks && (!trap_random_device() || !trap_clocks())) ||
      unwatched(SYS_prctl, PR_SET_SYSCALL_USER_DISPATCH, PR_SYS_DISPATCH_ON, &assay_unwatched_call,
                unwatched_code) != 0) {
    note_harm("cannot be watched on this system");
  }
}

void stop_watching() {
  if (start_watch.is_armed) disarm();
}

std::string harm_seen() {
  stop_watching();
  const StartWatch& watch = start_watch;
  if (!watch.has_started) return "were not watched";
  if (watch.harmful_call >= 0) return watch.harm + (" " + name_of_call(watch.harmful_call));
  if (watch.harm != nullptr) return watch.harm;
  if (watch.open_files != 0) return "keep a file open";
  return holds_owned_lock(watch.heap, watch.mappings) ? "hold a lock" : "";
}

#else

void start_watching(std::string_view /*variable*/, Harmless /*harmless*/, char** /*environment*/) {}
void stop_watching() {}
std::string harm_seen() { return "cannot be watched on this system"; }

#endif

}  // namespace assay::detail::os
