// Linked into each test executable, so that Assay has its say before any static initialiser.
#include "../src/hooks.hpp"

#include <cstdlib>  // It tells which C library this is.

#ifdef ASSAY_PORTABLE

#if defined(__GLIBC__) && defined(__GNUC__)
// The linker's lists of what runs before main.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {
[[gnu::weak]] extern void (*__preinit_array_start[])(int, char**);
[[gnu::weak]] extern void (*__preinit_array_end[])(int, char**);
[[gnu::weak]] extern void (*__init_array_start[])(int, char**);
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
#endif

namespace {

#if defined(__GLIBC__) && defined(__GNUC__)
// 101 is the first priority that is not the compiler's own. The GNU C library passes the arguments.
[[gnu::constructor(101)]] void start_assay(int argc, char** argv) {
  auto* volatile const first = __init_array_start;
  auto* volatile const earlier = __preinit_array_start;
  assay::detail::at_program_start(
      argc, argv, first != nullptr && *first == &start_assay && earlier == __preinit_array_end);
}
#else
struct Start {
  Start() { assay::detail::at_program_start(0, nullptr); }
};

#ifdef _MSC_VER
#pragma warning(suppress : 4073)
#pragma init_seg(lib)
const Start start;
#else
// 101 is the first priority that is not the compiler's own. On macOS this object is linked first.
[[gnu::init_priority(101)]] const Start start;
#endif
#endif

[[maybe_unused]] const bool is_prepared = (assay::detail::after_initialisers(), true);

}  // namespace

#else

// What follows lets tests be forked, and shortens their runs. The link has --wrap for each symbol.

namespace {

// 101 is the first priority that is not the compiler's own. The GNU C library passes the arguments.
[[gnu::constructor(101)]] void start_assay(int argc, char** argv) {
  assay::detail::at_program_start(argc, argv);
}

void start_watching(int /*argc*/, char** argv, char** environment) {
  assay::detail::before_libraries(argv, environment);
}
[[gnu::used, gnu::section(".preinit_array")]] auto* const before_any_library = &start_watching;

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {

int __real_main(int argc, char** argv, char** environment);
int __real__ZN7testing8UnitTest3RunEv(void* unit_test);
[[noreturn]] void __real__exit(int status);

[[gnu::used]] int __wrap_main(int argc, char** argv, char** environment) {
  assay::detail::after_initialisers();
  assay::detail::watch_for_death_tests();
  argv = assay::detail::before_main(argc, argv, reinterpret_cast<const void*>(&__real_main));
  return __real_main(argc, argv, environment);
}

/// RUN_ALL_TESTS. A call from a shared library does not come here, so nothing may depend on it.
[[gnu::used]] int __wrap__ZN7testing8UnitTest3RunEv(void* unit_test) {
  assay::detail::before_all_tests();
  const int status = __real__ZN7testing8UnitTest3RunEv(unit_test);
  assay::detail::after_all_tests();
  return status;
}

// These two give way to a program's own.
[[noreturn, gnu::used, gnu::weak]] void __wrap__exit(int status) {
  assay::detail::before_immediate_exit();
  __real__exit(status);
}

[[gnu::weak]] void _Exit(int status) noexcept { __wrap__exit(status); }
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

#endif
