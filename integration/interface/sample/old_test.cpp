#include <gtest/gtest.h>

TEST(Old, Passes) { EXPECT_EQ(1 + 1, 2); }
