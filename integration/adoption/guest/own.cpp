#include <fmt/core.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

TEST(Own, Passes) {
  EXPECT_EQ(fmt::vformat({}, {}), "the project's fmt");
  EXPECT_STREQ(nlohmann::owner(), "the project's json");
}
TEST(Own, Fails) { EXPECT_EQ(1 + 1, 3); }
