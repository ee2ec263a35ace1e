// Compiled as C++23.
#include <assay/test.hpp>
#if __has_include(<expected>)
#include <expected>
#endif

TEST(Assertions, TakeStdExpected) {
#ifdef __cpp_lib_expected
  using Result = std::expected<void, std::string>;
  const assay::Report report = assay::run({assay::test("checks", [] {
    EXPECT_IS_OK(Result());
    EXPECT_IS_ERR(Result(std::unexpect, "why"));
    EXPECT_IS_OK(Result(std::unexpect, "why"));
    EXPECT_IS_ERR(std::expected<int, std::errc>(7));
  })});
  ASSERT_EQ(report.failures.size(), 2U);
  EXPECT_TRUE(report.failures[0].message.contains("the error \"why\""));
  EXPECT_TRUE(report.failures[1].message.contains("the value 7"));
#else
  GTEST_SKIP() << "this library has no std::expected";
#endif
}
