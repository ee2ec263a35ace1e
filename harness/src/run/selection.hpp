#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace assay::detail {

/// The patterns of --run that are left for the rows and subtests of the test `name`.
std::vector<std::string> levels_below(std::string_view name, const std::string& levels);

}  // namespace assay::detail
