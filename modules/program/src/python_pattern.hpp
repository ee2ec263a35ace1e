// cram's `(re)` lines are Python's regular expressions, and Assay matches with PCRE2. The two read
// a few things differently, and PCRE2 takes much that Python refuses.
#pragma once

#include <string>
#include <string_view>

namespace assay::detail {

/// A PCRE2 pattern that matches the same ASCII text as `python` does. Throws Error for syntax that
/// only PCRE2 has.
std::string translate_python_pattern(std::string_view python);

}  // namespace assay::detail
