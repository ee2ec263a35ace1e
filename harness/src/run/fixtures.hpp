// Which tests go together, by CTest's FIXTURES_SETUP, FIXTURES_REQUIRED, FIXTURES_CLEANUP and
// DEPENDS.
#pragma once

#include <cstddef>
#include <vector>

#include "assay/harness/run.hpp"

namespace assay::detail {

/// The project's other tests that set up or clean up for these, at any depth.
std::vector<SelectedTest> fixtures_for(const Project& project,
                                       const std::vector<SelectedTest>& tests);

/// The clean-ups among `tests` that have not run, though another test of their fixture has.
std::vector<std::size_t> clean_ups_owed(const std::vector<SelectedTest>& tests,
                                        const std::vector<bool>& has_run);

/// Whether it sets up or cleans up for other tests.
bool is_fixture(const SelectedTest& test);

/// Whether it is tied to another test, or to this machine, by a property.
bool is_tied(const SelectedTest& test);

/// Moves a test to the shard of those that it DEPENDS on, and a fixture to that of one of its
/// users.
void keep_tied_tests_together(const std::vector<SelectedTest>& tests, std::vector<int>& shards);

}  // namespace assay::detail
