#include <gtest/gtest.h>

TEST(Linked, Passes) { EXPECT_EQ(1 + 1, 2); }
TEST(Linked, Fails) { EXPECT_EQ(1 + 1, 3); }
