// GoogleTest, and what Assay adds to any test: tables, subtests, tests as values, the test's own
// folder and time limit, notes, and four assertions.
#pragma once

#include <gtest/gtest.h>

#include "assay/base/error.hpp"
#include "assay/gtest/checks.hpp"
#include "assay/gtest/install.hpp"
#include "assay/trial/context.hpp"
#include "assay/trial/rows.hpp"
#include "assay/trial/trial.hpp"

namespace assay::detail {
/// For a program that only links Assay::assay, and calls `assay::run` from its own main.
inline const bool gtest_is_installed = install_gtest();

/// Its parameters are deduced from the pointer that takes its address.
template <class Case, class... Parameters>
void row_in_fixture(Parameters... arguments) {
  in_fixture<Case, run_row_with_fixture>()(std::forward<Parameters>(arguments)...);
}
}  // namespace assay::detail

/// One test for each item of a range, which is evaluated when the test runs.
///
///     TEST_EACH(Math, Doubles, (int n), std::vector{1, 2, 3}) { EXPECT_EQ(twice(n), n + n); }
#define ASSAY_TEST_EACH(suite, name, parameters, ...)                                      \
  namespace {                                                                              \
  struct suite##_##name##_Row : ::testing::Test {                                          \
    static void body parameters;                                                           \
  };                                                                                       \
  }                                                                                        \
  GTEST_TEST(suite, name) { ASSAY_DETAIL_ROWS(&suite##_##name##_Row::body, __VA_ARGS__); } \
  void suite##_##name##_Row::body parameters

/// As TEST_EACH, with the body in a fixture that is made anew for each row.
#define ASSAY_TEST_EACH_F(fixture, name, parameters, ...)                            \
  namespace {                                                                        \
  class fixture##_##name##_Row : public fixture {                                    \
   protected:                                                                        \
    void AssayBody parameters;                                                       \
  };                                                                                 \
  }                                                                                  \
  GTEST_TEST_(fixture, name, ::assay::detail::FixtureHost<fixture>,                  \
              ::testing::internal::GetTypeId<fixture>()) {                           \
    using AssayBody = void parameters;                                               \
    AssayBody* assay_body = ::assay::detail::row_in_fixture<fixture##_##name##_Row>; \
    ASSAY_DETAIL_ROWS(assay_body, __VA_ARGS__);                                      \
  }                                                                                  \
  void fixture##_##name##_Row::AssayBody parameters

#define ASSAY_DETAIL_ROWS(body, ...)                                                              \
  ::assay::detail::before_table();                                                                \
  ::assay::detail::each_row(                                                                      \
      ::assay::detail::rows_of<::assay::detail::RowFor<decltype(body)>::type>(__VA_ARGS__), body, \
      [](const auto& assay_row) { return ::assay::detail::show(assay_row); },                     \
      {__FILE__, __LINE__})

/// At namespace scope: makes each test of the given Trial values a test of this executable.
#define ASSAY_REGISTER(...)                                                                \
  [[maybe_unused]] static const bool GTEST_CONCAT_TOKEN_(assay_registered_, __COUNTER__) = \
      ::assay::detail::register_trials({__VA_ARGS__})

// Each quotes its own arguments: passed on, they would no longer read as they do in the source.
#define ASSAY_DETAIL_EXPECT(...) \
  GTEST_ASSERT_((::assay::detail::__VA_ARGS__), GTEST_NONFATAL_FAILURE_)
#define ASSAY_DETAIL_ASSERT(...) GTEST_ASSERT_((::assay::detail::__VA_ARGS__), GTEST_FATAL_FAILURE_)
#define ASSAY_EXPECT_IS_OK(...) ASSAY_DETAIL_EXPECT(check_result(true, #__VA_ARGS__, (__VA_ARGS__)))
#define ASSAY_ASSERT_IS_OK(...) ASSAY_DETAIL_ASSERT(check_result(true, #__VA_ARGS__, (__VA_ARGS__)))
#define ASSAY_EXPECT_IS_ERR(...) \
  ASSAY_DETAIL_EXPECT(check_result(false, #__VA_ARGS__, (__VA_ARGS__)))
#define ASSAY_ASSERT_IS_ERR(...) \
  ASSAY_DETAIL_ASSERT(check_result(false, #__VA_ARGS__, (__VA_ARGS__)))
#define ASSAY_EXPECT_CLOSE(a, b, tolerance) \
  ASSAY_DETAIL_EXPECT(check_close(#a, #b, a, b, tolerance))
#define ASSAY_ASSERT_CLOSE(a, b, tolerance) \
  ASSAY_DETAIL_ASSERT(check_close(#a, #b, a, b, tolerance))

#ifndef ASSAY_NO_SHORT_MACROS
#define TEST_EACH ASSAY_TEST_EACH
#define TEST_EACH_F ASSAY_TEST_EACH_F
#define EXPECT_IS_OK ASSAY_EXPECT_IS_OK
#define ASSERT_IS_OK ASSAY_ASSERT_IS_OK
#define EXPECT_IS_ERR ASSAY_EXPECT_IS_ERR
#define ASSERT_IS_ERR ASSAY_ASSERT_IS_ERR
#define EXPECT_CLOSE ASSAY_EXPECT_CLOSE
#define ASSERT_CLOSE ASSAY_ASSERT_CLOSE
#endif
