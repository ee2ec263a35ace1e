#include <gtest/gtest.h>

TEST(Subproject, Passes) { EXPECT_EQ(1 + 1, 2); }
TEST(Subproject, Fails) { EXPECT_EQ(1 + 1, 3); }
