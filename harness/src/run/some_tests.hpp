// For the commands to which selecting no test is a wrong call.
#pragma once

#include <vector>

#include "assay/base/error.hpp"
#include "assay/harness/run.hpp"

namespace assay::detail {

/// As `select_tests`, but throws Error when there is none.
inline std::vector<SelectedTest> select_some_tests(const Project& project, const Filters& filters) {
  std::vector<SelectedTest> tests = select_tests(project, filters);
  if (tests.empty())
    throw Error("no test was selected; `assay list` with no filter shows them all");
  return tests;
}

}  // namespace assay::detail
