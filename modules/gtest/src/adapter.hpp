// What the files of this module share.
#pragma once

#include <gtest/gtest.h>

#include <memory>
#include <string>
#include <vector>

#include "assay/base/function_ref.hpp"
#include "assay/trial/framework.hpp"

#ifndef GTEST_SKIP
#error \
    "Assay needs GoogleTest 1.10 or newer. Update yours, or configure with -DASSAY_SUPERVISE=OFF."
#endif

// GoogleTest has these from 1.12.
#ifndef GTEST_FLAG_SET
#define ASSAY_GTEST_IS_BEFORE_1_12
#define GTEST_FLAG_GET(name) ::assay::detail::flags::GTEST_FLAG(name)
#define GTEST_FLAG_SET(name, value) static_cast<void>(GTEST_FLAG_GET(name) = value)
namespace assay::detail::flags {
using namespace ::testing;
using namespace ::testing::internal;
}  // namespace assay::detail::flags
#endif

namespace assay::detail {

/// Passes one of GoogleTest's results on to the running test.
void report_result(const ::testing::TestPartResult& result);
/// Those of whatever is running: a test, a suite's set-up, or neither.
const ::testing::TestResult& current_result();

/// Adds the listener that tells Assay of each test.
void install_listener();
inline ::testing::TestEventListener* own_listener = nullptr;
/// The test that it has seen begin and not end, or null.
inline const ::testing::TestInfo* listened_test = nullptr;
/// Does nothing unless a supervisor has asked for a listing, and has none yet.
void send_listing();

// GoogleTest's tests.

struct Entry {
  ::testing::TestSuite* suite;
  ::testing::TestInfo* test;
};
/// In the suites from the `first`.
void for_each_test(FunctionRef<void(const Entry&)> visit, int first = 0);
std::string full_name(const ::testing::TestInfo& test);
bool has_name(const Entry& entry, std::string_view name);
bool is_disabled(const ::testing::TestInfo& test);
Place place_of(const ::testing::TestInfo& test);
/// What CTest calls a test that ASSAY_REGISTER added; empty for any other.
std::string registered_name(const std::string& gtest_name);

/// The tests whose names have the same letters and digits as `name`, case aside, and perhaps a few
/// more. It knows those that there were at its first call, and touches no others, which would cost
/// a fork a fault for each page.
std::vector<Entry> tests_like(const std::string& name);

// short_cuts.cpp does these through GoogleTest's private members, and portable.cpp without them.

/// As the members of `Framework` that have these names.
std::shared_ptr<void> intercept();
bool has_used_mocks();
std::string prepare_for_forks(int argc, char** argv);
void prepare_for_fork(const std::string& test, const std::string& filter_flag);
std::string obstacle_to_forks();

/// Whether the listener hears of a result that it must keep to itself.
bool is_echo();
/// Whether the results that the listener hears of are intercepted ones.
bool is_intercepting();

/// The moments of a supervised run at which the program's own code starts or stops running.
enum class Moment {
  run_is_called,
  run_begins,
  tests_are_filtered,
  environments_begin,
  environments_end,
  suite_begins,
  test_begins,
  test_ends,
  suite_ends,
  run_returns,
};
/// Sees that just the requested test runs, and that the others cost it as little as can be.
void attend(Moment moment);

}  // namespace assay::detail
