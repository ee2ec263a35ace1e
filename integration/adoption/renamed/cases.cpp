#include <gtest/gtest.h>

TEST(Renamed, Passes) { EXPECT_EQ(1 + 1, 2); }
TEST(Renamed, Fails) { EXPECT_EQ(1 + 1, 3); }
