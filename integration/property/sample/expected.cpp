#include <assay/property.hpp>
#include <version>

#ifdef __cpp_lib_expected
#include <expected>

TEST_PROPERTY(Expected, Value, (const std::expected<unsigned, std::string>& result)) {
  EXPECT_LT(result.value_or(0), 5U);
}

TEST_PROPERTY(Expected, Error, (std::expected<void, std::unique_ptr<bool>> result)) {
  EXPECT_TRUE(result || !*result.error());
}
#else
TEST(Expected, Value) { GTEST_SKIP(); }
#endif
