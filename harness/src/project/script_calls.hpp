// What a project's own scripts do when CTest reads them: the properties that they give Assay's
// tests, and the variables that they set. CTest runs them; cmake/scripts/Overhear.cmake listens.
#pragma once

#include "assay/harness/project.hpp"

namespace assay::detail {

/// Gives the tests those properties, and the project the records "script_variable",
/// "resource_spec_file" and "unknown_property". Asks CTest, unless its last answer still holds.
void take_script_calls(Project& project, bool is_whole);

/// Adds to what a test has.
void give_properties(TestCase& test, const std::vector<Record>& properties);

}  // namespace assay::detail
