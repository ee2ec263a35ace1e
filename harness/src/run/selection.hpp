// The part of --run that reaches below a test's name. Rows and subtests are not known until their
// test runs, so those patterns go with the test.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "assay/harness/run_report.hpp"

namespace assay::detail {

/// The patterns of --run that are left for the rows and subtests of the test `name`.
std::vector<std::string> levels_below(std::string_view name, const std::string& levels);

/// Whether --run, having chosen the tests of `report`, went on to choose none of their rows and
/// subtests. Only running them tells.
bool chose_nothing_below(const RunReport& report, const std::string& levels);

}  // namespace assay::detail
