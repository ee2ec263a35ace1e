// Linked into each test executable, with --wrap for each symbol, so that Assay has its say before
// any static initialiser and before main, whoever wrote those, and before an exit with no handlers.
#include "../src/entry.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {

int __real_main(int argc, char** argv, char** environment);
int __real__ZN7testing8UnitTest3RunEv(void* unit_test);
void __real__exit(int status);
void __real__Exit(int status);

[[gnu::used]] int __wrap_main(int argc, char** argv, char** environment) {
  argv = assay::detail::before_main(argc, argv);
  return assay::detail::after_main(__real_main(argc, argv, environment));
}

/// RUN_ALL_TESTS. A call from a shared library does not come here, so nothing may depend on it.
[[gnu::used]] int __wrap__ZN7testing8UnitTest3RunEv(void* unit_test) {
  assay::detail::before_all_tests();
  return assay::detail::after_all_tests(__real__ZN7testing8UnitTest3RunEv(unit_test));
}

// These two give way to a program that wraps them itself.
[[gnu::used, gnu::weak]] void __wrap__exit(int status) {
  assay::detail::before_immediate_exit();
  __real__exit(status);
}

[[gnu::used, gnu::weak]] void __wrap__Exit(int status) {
  assay::detail::before_immediate_exit();
  __real__Exit(status);
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace {

// 101 is the first priority that is not the compiler's own.
[[gnu::constructor(101)]] void start_assay(int argc, char** argv) {
  assay::detail::before_initialisers(argc, argv);
}

}  // namespace
