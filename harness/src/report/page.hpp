// The fixed parts of the HTML report. The build makes these functions from harness/page.
#pragma once

#include <string_view>

namespace assay::detail {

std::string_view page_style();
std::string_view page_body();
std::string_view page_script();

}  // namespace assay::detail
