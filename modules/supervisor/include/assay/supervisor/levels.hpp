// What `--run` means by a match, for the harness, which chooses tests, and for a test, which
// chooses its rows and subtests.
#pragma once

#include <string_view>

#include "assay/base/pattern.hpp"
#include "assay/base/text.hpp"

namespace assay::detail {

/// One level of --run. It may match anywhere in that part of a name, but a number is a whole index.
inline Pattern level_pattern(std::string_view level) {
  return Pattern(level, parse_unsigned(level) ? Pattern::Extent::whole : Pattern::Extent::anywhere);
}

}  // namespace assay::detail
