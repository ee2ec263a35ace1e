// The CTest properties of suites and tests, as the harness needs them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "assay/harness/run.hpp"

namespace assay::detail {

/// Whether it stands for tests that Assay did not declare.
inline bool is_foreign(const Suite& suite) { return suite.kind == "ctest"; }

/// Whether CTest must see each of its cases, with their properties, to run it rightly.
bool has_case_properties(const Suite& suite);

/// Its kind, its module, and its LABELS.
std::vector<std::string> labels_of(const Suite& suite);

/// The last value of a property, from the test or else its suite; empty when it has none.
std::string property_of(const SelectedTest& test, std::string_view name);
/// The items of a list, from the suite and then the test.
std::vector<std::string> items_of(const SelectedTest& test, std::string_view name);

bool is_known_property(std::string_view name);
/// Whether it makes a test depend on others, or on what the machine has.
bool ties_tests_together(std::string_view name);
/// Whether it changes the surroundings that a test's process starts in.
bool bears_on_start(const Record& property);
/// Whether it says when a test is to run, or only describes it, so that no supervisor needs it.
bool is_for_scheduler(const Record& property);

/// A file that `load_suite` reads as `suite` with more properties. Writes it if need be.
std::string variant_file(const Suite& suite, const std::vector<Record>& properties);

}  // namespace assay::detail
