// What the CTest properties of a suite mean to Assay.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "assay/supervisor/suite.hpp"

namespace assay::detail {

/// As CMake reads a boolean.
bool is_on(std::string_view value);

/// Whether it stands for the tests that Assay did not declare.
inline bool is_foreign(const Suite& suite) { return suite.kind == "ctest"; }

/// Whether its tests' verdicts or order depend on something that only CTest does.
bool needs_ctest(const Suite& suite);

/// Its kind, its module, and its LABELS.
std::vector<std::string> labels_of(const Suite& suite);

}  // namespace assay::detail
