// The fixed parts of the HTML report. The run itself is in the page as JSON, and the script builds
// every element from it as text, so nothing that a test printed can become markup.
#pragma once

#include <string_view>

namespace assay::detail {

std::string_view page_style();
std::string_view page_body();
/// The parts of one script, in the order in which they run.
std::string_view page_script_basics();
std::string_view page_script_tests();
std::string_view page_script_charts();

}  // namespace assay::detail
