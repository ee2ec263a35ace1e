#include <assay/property.hpp>
#include <assay/test.hpp>
#if __has_include(<expected>)
#include <expected>
#endif

int version();

TEST_PROPERTY(Codec, HasOneVersion, (bool)) { EXPECT_EQ(version(), 1); }

#ifndef THROUGH_ODD_GTEST
#error "ASSAY_GTEST_TARGET was not linked"
#endif

#ifdef __cpp_lib_expected
TEST_PROPERTY(Expected, IsDrawnAndChecked, (const std::expected<int, std::string>& result)) {
  if (result) {
    EXPECT_IS_OK(result);
  } else {
    EXPECT_IS_ERR(result);
  }
}
#endif
