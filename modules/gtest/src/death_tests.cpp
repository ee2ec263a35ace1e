// A threadsafe death test starts the executable again, and that process cannot find its way to the
// running case of a property. So the link wraps the call that reads the style, and a case forks.
#include "adapter.hpp"
#include "assay/trial/scope.hpp"

namespace assay::detail {

#define ASSAY_DETAIL_CREATE_DEATH_TEST                                                     \
  "_ZN7testing8internal9DeathTest6CreateEPKcNS_7MatcherIRKNSt7__cxx1112basic_stringIcSt11" \
  "char_traitsIcESaIcEEEEES3_iPPS1_"

// A class that is passed by value, as the matcher is, travels as its address.
using CreateDeathTest = bool(const char* statement, void* matcher, const char* file, int line,
                             void* test);
[[gnu::weak]] CreateDeathTest gtest_create_death_test __asm__(
    "__real_" ASSAY_DETAIL_CREATE_DEATH_TEST);
[[gnu::used]] CreateDeathTest create_death_test __asm__("__wrap_" ASSAY_DETAIL_CREATE_DEATH_TEST);

bool create_death_test(const char* statement, void* matcher, const char* file, int line,
                       void* test) {
  const Scope* scope = Scope::current();
  if (scope == nullptr || !scope->is_in_case()) {
    return gtest_create_death_test(statement, matcher, file, line, test);
  }

  const std::string style = GTEST_FLAG_GET(death_test_style);
  GTEST_FLAG_SET(death_test_style, "fast");
  const bool created = gtest_create_death_test(statement, matcher, file, line, test);
  GTEST_FLAG_SET(death_test_style, style);
  return created;
}

}  // namespace assay::detail
