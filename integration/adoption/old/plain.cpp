#include <gtest/gtest.h>

#include <cstdlib>

#if defined(__cpp_exceptions) || defined(__cpp_rtti)
#error "the project's flags were changed"
#endif
#ifdef EXPECTED_STANDARD
static_assert(__cplusplus == EXPECTED_STANDARD, "the project's standard was changed");
#endif

TEST(Plain, Passes) { EXPECT_EQ(1 + 1, 2); }
TEST(Plain, Fails) { EXPECT_EQ(1 + 1, 3); }
TEST(Plain, ExitsMidway) { std::exit(0); }
