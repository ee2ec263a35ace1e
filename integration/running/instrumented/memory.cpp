#include <gtest/gtest.h>

#include <climits>

int twice(int n);

TEST(Memory, IsUsedWell) { delete new int(); }
TEST(Memory, Leaks) {
  for (int i = 0; i < 10; ++i) EXPECT_TRUE(new int());
}
TEST(Memory, IsOverrun) {
  int* volatile one = new int[1];
  one[1] = 0;
}
TEST(Memory, HoldsAnOverflow) {
  volatile int most = INT_MAX;
  most = most + 1;
}

TEST(Covers, Once) { EXPECT_EQ(twice(1), 2); }
TEST(Covers, Again) { EXPECT_EQ(twice(2), 4); }
TEST(Covers, AndFails) { EXPECT_EQ(twice(3), 7); }
