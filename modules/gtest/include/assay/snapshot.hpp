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

#include "assay/gtest/checks.hpp"
#include "assay/property/derive.hpp"
#include "assay/snapshot/check.hpp"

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
