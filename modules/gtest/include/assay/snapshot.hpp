// Snapshots: expected values that `update-snapshots` writes for you.
//
//     EXPECT_SNAPSHOT(value);                   // the update adds the second argument
//     EXPECT_SNAPSHOT(value, "text");           // kept in the source
//     EXPECT_SNAPSHOT_FILE(value);              // snapshots/<module>/<slug>-<n>.snap
//     EXPECT_SNAPSHOT_FILE(value, "page.html"); // snapshots/<module>/<slug>/page.html
//
// Strings and bytes are kept as they are, and any other value as `assay::pretty_print` shows it.
// Each macro has an ASSERT_ twin, and takes a message with `<<`.
#pragma once

#include <gtest/gtest.h>

#include "assay/property/derive.hpp"
#include "assay/snapshot/check.hpp"

namespace assay::detail {

/// `=` binds less tightly than `<<`, so it gets the user's whole message.
struct SnapshotReporter {
  // Not an aggregate: a comma in braces would split the argument of an outer macro.
  SnapshotReporter(const SnapshotVerdict& result, bool is_fatal)
      : verdict(result), fatal(is_fatal) {}
  // NOLINTNEXTLINE(misc-unconventional-assign-operator)
  void operator=(const ::testing::Message& message) const {
    verdict.report(message.GetString(), fatal);
  }
  const SnapshotVerdict& verdict;
  bool fatal;
};

}  // namespace assay::detail

#ifdef __clang__
#define ASSAY_DETAIL_REPORTS_LAST_LINE true
#else
#define ASSAY_DETAIL_REPORTS_LAST_LINE false
#endif

// This header is read in the same character set as the user's source.
#ifdef __GNUC_EXECUTION_CHARSET_NAME
#define ASSAY_DETAIL_KEEPS_UTF8 \
  (U"é"[0] == 0xE9 && ::std::string_view(__GNUC_EXECUTION_CHARSET_NAME) == "UTF-8")
#else
#define ASSAY_DETAIL_KEEPS_UTF8 true
#endif

// The switch keeps a user's `else` from binding to the `if`.
#define ASSAY_DETAIL_EXPECT_SNAPSHOT_AS(verdict, ...)                          \
  switch (0)                                                                   \
  case 0:                                                                      \
  default:                                                                     \
    if (const auto verdict = ::assay::detail::__VA_ARGS__; verdict.passed()) { \
    } else                                                                     \
      ::assay::detail::SnapshotReporter(verdict, false) = ::testing::Message()

#define ASSAY_DETAIL_ASSERT_SNAPSHOT_AS(verdict, ...)       \
  switch (0)                                                \
  case 0:                                                   \
  default:                                                  \
    if (const auto verdict = ::assay::detail::__VA_ARGS__;  \
        verdict.passed() || verdict.report_if_updating()) { \
    } else                                                  \
      return ::assay::detail::SnapshotReporter(verdict, true) = ::testing::Message()

// A name of its own, since the value may come from a lambda that has a check too.
#define ASSAY_DETAIL_VERDICT GTEST_CONCAT_TOKEN_(assay_verdict_, __COUNTER__)
#define ASSAY_DETAIL_EXPECT_SNAPSHOT(...) \
  ASSAY_DETAIL_EXPECT_SNAPSHOT_AS(ASSAY_DETAIL_VERDICT, __VA_ARGS__)
#define ASSAY_DETAIL_ASSERT_SNAPSHOT(...) \
  ASSAY_DETAIL_ASSERT_SNAPSHOT_AS(ASSAY_DETAIL_VERDICT, __VA_ARGS__)

#define ASSAY_DETAIL_INLINE(arguments, ...)         \
  check_inline({{__FILE__, __LINE__},               \
                __COUNTER__,                        \
                ASSAY_DETAIL_REPORTS_LAST_LINE,     \
                __BASE_FILE__,                      \
                {arguments, sizeof(arguments) - 1}, \
                ASSAY_DETAIL_KEEPS_UTF8},           \
               __VA_ARGS__)

#define ASSAY_DETAIL_FILE(...) check_file({__FILE__, __LINE__}, __VA_ARGS__)

// Each quotes its own arguments: passed on, they would no longer read as they do in the source.
#define ASSAY_EXPECT_SNAPSHOT(...) \
  ASSAY_DETAIL_EXPECT_SNAPSHOT(ASSAY_DETAIL_INLINE(#__VA_ARGS__, __VA_ARGS__))
#define ASSAY_ASSERT_SNAPSHOT(...) \
  ASSAY_DETAIL_ASSERT_SNAPSHOT(ASSAY_DETAIL_INLINE(#__VA_ARGS__, __VA_ARGS__))
#define ASSAY_EXPECT_SNAPSHOT_FILE(...) ASSAY_DETAIL_EXPECT_SNAPSHOT(ASSAY_DETAIL_FILE(__VA_ARGS__))
#define ASSAY_ASSERT_SNAPSHOT_FILE(...) ASSAY_DETAIL_ASSERT_SNAPSHOT(ASSAY_DETAIL_FILE(__VA_ARGS__))

#ifndef ASSAY_NO_SHORT_MACROS
#define EXPECT_SNAPSHOT(...) \
  ASSAY_DETAIL_EXPECT_SNAPSHOT(ASSAY_DETAIL_INLINE(#__VA_ARGS__, __VA_ARGS__))
#define ASSERT_SNAPSHOT(...) \
  ASSAY_DETAIL_ASSERT_SNAPSHOT(ASSAY_DETAIL_INLINE(#__VA_ARGS__, __VA_ARGS__))
#define EXPECT_SNAPSHOT_FILE(...) ASSAY_EXPECT_SNAPSHOT_FILE(__VA_ARGS__)
#define ASSERT_SNAPSHOT_FILE(...) ASSAY_ASSERT_SNAPSHOT_FILE(__VA_ARGS__)
#endif
