#include <gtest/gtest.h>

TEST(NoArguments, Passes) {}
TEST(NoArguments, Fails) { FAIL(); }

int main() {
  testing::InitGoogleTest();
  return RUN_ALL_TESTS();
}
