// A pack has no CTest, so its records say what CTest and the project's scripts came to.
#pragma once

#include <vector>

#include "assay/harness/project.hpp"

namespace assay::detail {

/// For the project's file: a test that Assay did not declare.
std::vector<Record> records_of_foreign_test(const TestCase& test);
/// For a suite's file: the properties that scripts gave its tests.
std::vector<Record> records_of_scripted_tests(const ListedSuite& listed);

/// Reads both back, once the suites have their tests.
void take_packed_tests(Project& project);

}  // namespace assay::detail
