// Finds tests by name without touching the others, which would cost a fork a fault for each page.
#pragma once

#include <string>
#include <vector>

#include "registry.hpp"

namespace assay::detail {

/// What a running test calls itself: a registered Trial keeps its own name.
std::string shown_name(const std::string& name);

/// Makes the index now, for forks to share. Otherwise its first use does.
void index_tests();
/// By GoogleTest's full name.
std::vector<registry::Entry> find_tests(const std::string& name);

}  // namespace assay::detail
