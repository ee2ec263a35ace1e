// What the rest of this module asks of sanitizers.cpp.
#pragma once

#include <vector>

#include "assay/outcome/outcome.hpp"

namespace assay::detail {

/// For the end of a test. In the bare binary it also takes the reports of all other processes.
void fail_for_all_sanitizer_reports();
/// In a piece's process: all that it and its descendants have reported so far.
std::vector<Failure> take_reports_of_process();

}  // namespace assay::detail
