// What `--run` means by a match, for the harness, which chooses tests, and for a test, which
// chooses its rows and subtests.
#pragma once

#include <string_view>

#include "assay/base/pattern.hpp"
#include "assay/base/text.hpp"
#include "assay/system/environment.hpp"

namespace assay::detail {

/// One level of --run. It may match anywhere in that part of a name, but a number is a whole index.
inline Pattern level_pattern(std::string_view level) {
  return Pattern(level, parse_unsigned(level) ? Pattern::Extent::whole : Pattern::Extent::anywhere);
}

/// Under a debugger there is no request, so this variable has the levels, one a line.
inline constexpr const char* levels_variable = "ASSAY_DEBUG_LEVELS";

/// The programs that the test starts do not inherit them.
inline std::vector<std::string> take_debugged_levels() {
  const std::string text = os::get_variable(levels_variable).value_or("");
  os::unset_variable(levels_variable);
  const std::vector<std::string_view> levels = lines(text);
  return {levels.begin(), levels.end()};
}

}  // namespace assay::detail
