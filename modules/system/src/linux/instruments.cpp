#include "assay/system/instruments.hpp"

#include <unistd.h>

#include <cstring>
#include <string_view>

#include "../variable_watch.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {
[[gnu::weak]] void assay_write_coverage();
[[gnu::weak]] void assay_end_with_coverage(int signal);
[[gnu::weak]] void __gcov_dump();
[[gnu::weak]] void __gcov_exit();
[[gnu::weak]] int __llvm_profile_write_file();
[[gnu::weak]] int __lsan_do_recoverable_leak_check();
[[gnu::weak]] void __lsan_disable();
[[gnu::weak]] void __sanitizer_set_death_callback(void (*callback)());
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace assay::detail::os {

void write_coverage() {
  // GCC links __gcov_dump only into programs that call it, and Clang has no __gcov_exit.
  if (assay_write_coverage != nullptr) {
    assay_write_coverage();
  } else if (__gcov_dump != nullptr) {
    __gcov_dump();
  } else if (__gcov_exit != nullptr) {
    __gcov_exit();
  }
  if (__llvm_profile_write_file != nullptr) __llvm_profile_write_file();
}

SignalHandler coverage_signal_handler() { return assay_end_with_coverage; }

bool checks_for_leaks() { return __lsan_do_recoverable_leak_check != nullptr; }

bool has_leaks() { return checks_for_leaks() && __lsan_do_recoverable_leak_check() != 0; }

void ignore_leaks_of_this_thread() {
  if (__lsan_disable != nullptr) __lsan_disable();
}

void on_sanitizer_death(void (*handler)()) {
  if (__sanitizer_set_death_callback != nullptr) __sanitizer_set_death_callback(handler);
}

bool under_valgrind() {
  const UnwatchedVariables own_work;
  return under_valgrind(environ);
}

bool under_valgrind(char** environment) {
  for (; environment != nullptr && *environment != nullptr; ++environment) {
    if (std::string_view(*environment).starts_with("LD_PRELOAD="))
      return std::strstr(*environment, "vgpreload_") != nullptr;
  }
  return false;
}

}  // namespace assay::detail::os
