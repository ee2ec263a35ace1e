// Google Benchmark lists its names on standard output, among whatever else the program prints.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "assay/system/process.hpp"

namespace assay::detail {

/// The names in `listing`, which `how` printed. It is run again with a filter that matches nothing,
/// and what it still prints is no name. A line in doubt is a name, and so a test that fails.
std::vector<std::string> benchmark_names(std::string_view listing, os::Spawn how);

}  // namespace assay::detail
