// Everything that touches GoogleTest's private members, which this module is compiled to see.
// GoogleTest walks all registered tests several times in a run, and destroys them all at exit. In
// a process that runs one test of thousands that is most of the cost, so here it is cut short. A
// test's own code always sees the whole registry.
#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "assay/base/function_ref.hpp"

namespace assay::detail::registry {

struct Entry {
  ::testing::TestSuite* suite;
  ::testing::TestInfo* test;
};

std::string full_name(const ::testing::TestInfo& test);
void for_each_test(FunctionRef<void(const Entry&)> visit);
/// The tests of this full name. Of the others it marks those that are disabled, which is all that
/// GoogleTest's own filter would change in them, at a fraction of the cost.
std::vector<Entry> sift(std::string_view name);
bool is_disabled(const ::testing::TestInfo& test);
void set_runs(const Entry& entry, bool runs);

/// The results of whatever is running: a test, a suite's set-up, or neither.
std::vector<::testing::TestPartResult>& current_results();

std::size_t listener_count();
bool has_environments();
bool has_set_up_or_tear_down(const ::testing::TestSuite& suite);

/// Makes GoogleTest see `entry` alone, until `widen`. What it cannot see, it does not destroy.
void narrow(const Entry& entry);
void widen();

}  // namespace assay::detail::registry
