// What the files of this module share.
#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#ifndef GTEST_FLAG_SET
#error \
    "Assay needs GoogleTest 1.12 or newer. Update yours, or configure with -DASSAY_SUPERVISE=OFF."
#endif

namespace assay::detail {

/// Passes one of GoogleTest's results on to the running test.
void report_result(const ::testing::TestPartResult& result);

/// Adds the listener that tells Assay of each test.
void install_listener();

/// Spares GoogleTest its walks over the other tests at the start and the end of a run, where
/// no code of the program's can tell.
void hide_tests_other_than(const std::string& name);
void show_hidden_tests();

/// Before a test executable's static initialisers, before its main, and when RUN_ALL_TESTS
/// returns. They do nothing unless a supervisor has asked for a listing.
void start_listing();
void expect_listing();
void send_listing();

/// Why the tests of this process cannot be forked from inside GoogleTest's run, or empty.
std::string obstacle_to_late_fork();

/// As the members of `Framework` that have these names.
void watch_mocks();
void check_mocks();

/// This executable's tests whose names have the same letters and digits as `name`, case aside, and
/// perhaps a few more.
std::vector<std::string> list_lookalikes(const std::string& name);

/// What CTest calls a test that ASSAY_REGISTER added; empty for any other.
std::string registered_name(const std::string& gtest_name);

}  // namespace assay::detail
