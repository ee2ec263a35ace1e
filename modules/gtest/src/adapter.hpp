// What the files of this module share.
#pragma once

#include <gtest/gtest.h>

#include <string>

#ifndef GTEST_FLAG_SET
#error \
    "Assay needs GoogleTest 1.12 or newer. Update yours, or configure with -DASSAY_SUPERVISE=OFF."
#endif

namespace assay::detail {

/// Passes one of GoogleTest's results on to the running test.
void report_result(const ::testing::TestPartResult& result);

/// Adds the listener that tells Assay of each test.
void install_listener();

/// Why the tests of this process cannot be forked from inside GoogleTest's run, or empty.
std::string obstacle_to_late_fork();

/// What CTest calls a test that ASSAY_REGISTER added; empty for any other.
std::string registered_name(const std::string& gtest_name);

}  // namespace assay::detail
