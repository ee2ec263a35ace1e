#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "assay/harness/project.hpp"

namespace assay::detail {

/// Writes the add_test calls that cmake/scripts/CTest.cmake includes, unless they are up to date:
/// for each folder, one file with all its tests and one with those that need CTest itself.
void write_ctest_lists(const Project& project);

/// A pattern that matches every test that ctest may run, given the words of its command line.
std::string wanted_by_ctest(const std::vector<std::string>& words);

/// The command that CTest, or a debugger, starts for a test.
std::vector<std::string> ctest_command(const Suite& suite, const TestCase& test);

/// `text` as one argument of a CMake command, whatever it holds.
std::string cmake_argument(std::string_view text);

}  // namespace assay::detail
