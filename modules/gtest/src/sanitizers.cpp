// A report in a death test's process is what the test may expect, and its pattern must see it. So
// Assay has to know such a fork: it is one that is made while a death test has begun and
// not ended. GoogleTest clears its last message for just that time.
#include <cstdlib>
#include <utility>

#include "adapter.hpp"
#include "hooks.hpp"

namespace assay::detail {

void watch_for_death_tests() {
#if defined(GTEST_HAS_DEATH_TEST) && GTEST_HAS_DEATH_TEST
  using ::testing::internal::DeathTest;
  static bool has_message = false;
  if (std::exchange(has_message, true)) return;
  DeathTest::set_last_death_test_message("-");
  std::atexit([] { has_message = false; });
  watch_forks([] { return has_message && *DeathTest::LastMessage() == '\0'; });
#endif
}

}  // namespace assay::detail
