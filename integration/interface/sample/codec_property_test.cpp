#include <assay/property.hpp>
#include <assay/test.hpp>
#include <expected>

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
