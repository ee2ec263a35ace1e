// Hears all that this process's sanitizers print, and keeps the lines that head or sum up a report.
// A runtime calls the hook with its locks held, and even before it has mapped its shadow memory. So
// this file is compiled without sanitizers, and the hook calls nothing that they intercept.
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstring>

#include "assay/system/instruments.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming,
// modernize-avoid-c-arrays)
using Printer = void(const char* text);

extern "C" {
[[gnu::weak]] void __sanitizer_set_report_path(const char* path);
[[gnu::weak]] const char* __asan_default_options();
[[gnu::weak]] const char* __lsan_default_options();
[[gnu::weak]] const char* __msan_default_options();
[[gnu::weak]] const char* __tsan_default_options();
[[gnu::weak]] const char* __ubsan_default_options();
}

// A runtime that is linked statically, as Clang's is, comes first, and its own weak hook wins. It
// has a second one, which AddressSanitizer uses to collect the text of a report.
[[gnu::weak]] void set_static_runtimes_printer(Printer* printer) __asm__(
    "_ZN11__sanitizer26SetPrintfAndReportCallbackEPFvPKcE");
[[gnu::weak]] Printer asans_printer __asm__("_ZN6__asan26AppendToErrorMessageBufferEPKc");

namespace assay::detail::os {
namespace {

constexpr std::size_t room_for_lines = 16 << 10;

Printer* next_printer = nullptr;
bool is_ignored = false;
bool is_locked = false;
char kept[room_for_lines];
std::size_t kept_size = 0;
char copy_path[PATH_MAX];
std::size_t copy_stem_size = 0;
long not_copied_process = 0;

struct KeptLock {
  KeptLock() {
    while (__atomic_test_and_set(&is_locked, __ATOMIC_ACQUIRE)) syscall(SYS_sched_yield);
  }
  ~KeptLock() { __atomic_clear(&is_locked, __ATOMIC_RELEASE); }
  KeptLock(const KeptLock&) = delete;
  KeptLock& operator=(const KeptLock&) = delete;
};

bool has_word(const char* text, const char* word) {
  for (; *text != '\0'; ++text) {
    std::size_t same = 0;
    while (word[same] != '\0' && word[same] == text[same]) ++same;
    if (word[same] == '\0') return true;
  }
  return false;
}

void append_to_copy(const char* text, std::size_t size) {
  long process = syscall(SYS_getpid);
  if (copy_stem_size == 0 || process == not_copied_process) return;
  char* end = copy_path + copy_stem_size + 1;
  for (long rest = process; rest >= 10; rest /= 10) ++end;
  for (*end = '\0'; process > 0; process /= 10) *--end = static_cast<char>('0' + process % 10);
  const long file =
      syscall(SYS_openat, AT_FDCWD, copy_path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
  if (file < 0) return;
  syscall(SYS_write, file, text, size);
  syscall(SYS_close, file);
}

}  // namespace

extern "C" [[gnu::visibility("hidden")]] void assay_hear_sanitizer(const char* text) {
  if (next_printer != nullptr) next_printer(text);
  if (is_ignored || !(has_word(text, "runtime error: ") || has_word(text, "ERROR: ") ||
                      has_word(text, "WARNING: ") || has_word(text, "SUMMARY: "))) {
    return;
  }
  const int error_before = errno;
  const KeptLock lock;
  std::size_t size = 0;
  std::size_t used = kept_size;
  for (; text[size] != '\0'; ++size) {
    if (used < room_for_lines) kept[used++] = text[size];
  }
  __atomic_store_n(&kept_size, used, __ATOMIC_RELAXED);
  append_to_copy(text, size);
  errno = error_before;
}

/// Weak, so that a program may have its own.
extern "C" [[gnu::weak, gnu::visibility("default"), gnu::alias("assay_hear_sanitizer")]] void
__sanitizer_on_print(const char* text);

bool has_sanitizer() { return __sanitizer_set_report_path != nullptr; }

bool hear_sanitizers() {
  static const bool hears = [] {
    if (set_static_runtimes_printer != nullptr) {
      next_printer = asans_printer;
      set_static_runtimes_printer(assay_hear_sanitizer);
      return true;
    }
    const auto find = [](void* where) {
      return reinterpret_cast<Printer*>(dlsym(where, "__sanitizer_on_print"));
    };
    if (has_sanitizer()) next_printer = find(RTLD_NEXT);
    return find(RTLD_DEFAULT) == assay_hear_sanitizer;
  }();
  return hears;
}

void ignore_sanitizers(bool ignore) { is_ignored = ignore; }

void copy_heard_lines_to(const std::string& stem, int except_in_process) {
  constexpr std::size_t longest_id = 20;
  copy_stem_size = stem.size() + longest_id < sizeof copy_path ? stem.size() : 0;
  std::memcpy(copy_path, stem.data(), copy_stem_size);
  not_copied_process = except_in_process;
}

bool has_heard_lines() { return __atomic_load_n(&kept_size, __ATOMIC_RELAXED) != 0; }

std::string take_heard_lines() {
  std::string taken(room_for_lines, '\0');
  char* const to = taken.data();
  std::size_t size = 0;
  {
    const KeptLock lock;
    for (; size < kept_size; ++size) to[size] = kept[size];
    __atomic_store_n(&kept_size, 0, __ATOMIC_RELAXED);
  }
  taken.resize(size);
  return taken;
}

void set_sanitizer_log(const std::string& path) {
  if (has_sanitizer()) __sanitizer_set_report_path(path.c_str());
}

const char* built_in_sanitizer_options(std::string_view variable) {
  const auto options = variable == "ASAN_OPTIONS"   ? __asan_default_options
                       : variable == "LSAN_OPTIONS" ? __lsan_default_options
                       : variable == "MSAN_OPTIONS" ? __msan_default_options
                       : variable == "TSAN_OPTIONS" ? __tsan_default_options
                                                    : __ubsan_default_options;
  return options != nullptr ? options() : nullptr;
}

}  // namespace assay::detail::os
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming, modernize-avoid-c-arrays)
