#include "assay/system/instruments.hpp"

#include <cstdlib>
#include <cstring>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {
[[gnu::weak]] void __gcov_dump();
[[gnu::weak]] void __gcov_exit();
[[gnu::weak]] int __gcov_fork();
[[gnu::weak]] int __llvm_profile_write_file();
[[gnu::weak]] int __lsan_do_recoverable_leak_check();
[[gnu::weak]] void __lsan_disable();
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace assay::detail::os {

void write_coverage() {
  // GCC links __gcov_dump only into programs that call it, and Clang has no __gcov_exit.
  if (__gcov_dump != nullptr) {
    __gcov_dump();
  } else if (__gcov_exit != nullptr) {
    __gcov_exit();
  }
  if (writes_llvm_profile()) __llvm_profile_write_file();
}

void write_coverage_that_forks_lack() {
  if (__gcov_fork != nullptr) write_coverage();
}

bool writes_llvm_profile() { return __llvm_profile_write_file != nullptr; }

bool checks_for_leaks() { return __lsan_do_recoverable_leak_check != nullptr; }

bool has_leaks() { return checks_for_leaks() && __lsan_do_recoverable_leak_check() != 0; }

void ignore_leaks_of_this_thread() {
  if (__lsan_disable != nullptr) __lsan_disable();
}

bool under_valgrind() {
  const char* preloaded = std::getenv("LD_PRELOAD");
  return preloaded != nullptr && std::strstr(preloaded, "vgpreload_") != nullptr;
}

}  // namespace assay::detail::os
