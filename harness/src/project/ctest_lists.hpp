// Assay's tests as the CMake code that ctest reads. For each property of each test, ctest searches
// all the tests, and an IDE starts one ctest for each test that it runs. So each kind of call has
// lists with no more properties than it needs, and a ctest that runs few tests is sent just theirs.
// Every test is added all the same: --rerun-failed goes by their numbers.
#pragma once

#include <string>
#include <vector>

#include "assay/harness/project.hpp"
#include "ctest_call.hpp"
#include "ctest_listing.hpp"

namespace assay::detail {

enum class CTestLists {
  all,
  placed,  ///< The same with each test's source line, which only a listing shows.
  bare,    ///< All tests, with properties only where they matter to a test that is not run.
  names,   ///< No test, but the TEST_LIST variables.
};
/// Writes those lists, one for each folder with tests, unless they are up to date. Gives a script
/// that sets the global property _ASSAY_LIST_<folder's key> to each one's file.
std::string write_ctest_lists(const Project& project, CTestLists lists);

/// Code for cmake/scripts/CTest.cmake, which has it read what `call` needs of the tests.
std::string choose_ctest_lists(const Project& project, const CTestCall& call);

/// Whether `selection` takes an enabled test of the lists, in or below the real path `folder`.
bool takes_a_listed_test(const Project& project, const CTestSelection& selection,
                         const std::string& folder);

/// Whether the suite is one test to CTest, named by its id.
bool is_grouped(const Project& project, const Suite& suite);

/// The command that CTest, or a debugger, starts for a test.
std::vector<std::string> ctest_command(const Suite& suite, const TestCase& test);
/// That behind any launcher, with the properties that CTest acts on.
CTestTest as_ctest_has_it(const Suite& suite, const TestCase& test);

}  // namespace assay::detail
