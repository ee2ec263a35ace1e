// An inline snapshot's value as a literal in C++ source, and back. A stored format.
//
// A *block* is a raw string whose first line is empty and whose last line is blank. Those two lines
// are not part of the value, and the last one is the indentation to take from each of the others.
#pragma once

#include <string>
#include <string_view>

namespace assay::detail {

/// What a new literal may hold. Other characters are escaped, byte by byte.
enum class Charset { utf8, ascii };

/// Source text that every compiler reads as `value`, and that no editor or formatter alters. Lines
/// after the first start with `indent`, and lines end in `line_end`.
std::string write_literal(std::string_view value, std::string_view indent,
                          std::string_view line_end, Charset charset = Charset::utf8);

/// The value that a call expects. `compiled` is what the compiler made of its last argument, and
/// `arguments` is the source text of them all.
std::string expected_value(std::string_view compiled, std::string_view arguments);

}  // namespace assay::detail
