#include <gtest/gtest.h>

void expect_small(int n) { EXPECT_LT(n, 9); }
