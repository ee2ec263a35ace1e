// `assay coverage` with the other compilers, whose files have other formats.
#include "coverage_checks.hpp"

namespace assay::samples {
namespace {

class CoverageWith : public testing::TestWithParam<std::pair<std::string, std::string>> {};

TEST_P(CoverageWith, CountsEveryEndingAndEqualsGcovr) {
  const auto& [compiler, gcov] = GetParam();
  for (const std::string& tool : {compiler, gcov.substr(0, gcov.find(' ')), std::string("gcovr")}) {
    if (!detail::os::find_on_path(tool)) GTEST_SKIP() << tool << " is not on PATH";
  }
  SampleProject project = coverage_sample({"-DCMAKE_CXX_COMPILER=" + compiler});
  expect_every_ending_is_counted(project);
  expect_totals_of_gcovr(project, gcov);
  EXPECT_THAT(project.assay({"coverage", "Faults", "--sources", "^third"}).out,
              testing::HasSubstr("100.0% of lines (1 of 1)"));
}

INSTANTIATE_TEST_SUITE_P(Each, CoverageWith,
                         testing::Values(std::pair<std::string, std::string>{"g++-11", "gcov-11"},
                                         std::pair<std::string, std::string>{"g++-12", "gcov-12"},
                                         std::pair<std::string, std::string>{"clang++-16",
                                                                             "llvm-cov-16 gcov"}));

}  // namespace
}  // namespace assay::samples
