#include "real.hpp"

#include <dlfcn.h>

namespace assay::detail::interleave {
namespace {

RealFunctions real_functions;
bool are_found = false;

void* find_next(const char* name) {
  // With no version, the name of a condition variable's function may give one of an older layout.
  void* const newer = __builtin_strncmp(name, "pthread_cond_", 13) == 0
                          ? dlvsym(RTLD_NEXT, name, "GLIBC_2.3.2")
                          : nullptr;
  return newer != nullptr ? newer : dlsym(RTLD_NEXT, name);
}

/// Before the program can have a second thread. A library's initialiser may call it still sooner.
[[gnu::constructor(101)]] void find_real_functions() {
#define ASSAY_FIND(name) \
  real_functions.name = reinterpret_cast<decltype(real_functions.name)>(find_next(#name));
  ASSAY_REAL_FUNCTIONS(ASSAY_FIND)
#undef ASSAY_FIND
  dlerror();
  are_found = true;
}

}  // namespace

const RealFunctions& real() {
  if (!are_found) find_real_functions();
  return real_functions;
}

}  // namespace assay::detail::interleave
