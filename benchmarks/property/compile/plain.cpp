#include <gtest/gtest.h>

#include <vector>

TEST(List, EqualsItsCopy) {
  const std::vector<int> xs = {1, 2, 3};
  EXPECT_EQ(std::vector(xs), xs);
}
