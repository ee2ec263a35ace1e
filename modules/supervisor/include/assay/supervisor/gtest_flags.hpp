// How GoogleTest is told which test a process is for.
#pragma once

#include <string>
#include <vector>

#include "assay/supervisor/events.hpp"

namespace assay::detail {

/// The first is the filter, unless the request is for a listing. A filter cannot name every test
/// exactly, so it may match a few more.
std::vector<std::string> gtest_flags(const Request& request);
/// For a main that does not pass its arguments on, where nothing else could choose the test.
std::vector<std::string> gtest_variables(const Request& request, bool is_portable);

}  // namespace assay::detail
