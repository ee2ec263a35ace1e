#include <gtest/gtest.h>

TEST(Plugin, Passes) { EXPECT_EQ(1 + 1, 2); }
TEST(Plugin, Fails) { EXPECT_EQ(1 + 1, 3); }
