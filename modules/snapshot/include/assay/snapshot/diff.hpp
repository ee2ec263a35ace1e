// Differences for people to read. A diff is made once, as plain text, and stored in the outcome;
// each kind of report marks it up later. However large the texts are, it stays a page or two, and
// its cost is little more than reading them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace assay::detail {

struct DiffLimits {
  std::size_t lines = 120;
  std::size_t lines_a_side = 40;  ///< Of one change.
  std::size_t width = 200;
};

/// Hunks with three lines of context and no file header; empty when the texts are equal. It is
/// valid UTF-8, and shows what is invisible: control characters, trailing spaces, odd bytes. Lines
/// that start with "\" say what was left out.
std::string unified_diff(std::string_view expected, std::string_view actual,
                         DiffLimits limits = {});

/// The same for bytes: hexadecimal rows from the first difference on.
std::string byte_diff(std::string_view expected, std::string_view actual);

struct DiffSpan {
  /// `heading` is a "@@" or "\" line. The `_word` kinds are what changed within a line.
  enum class Kind { context, heading, removed, added, removed_word, added_word };
  Kind kind;
  std::string_view text;
};

/// Cuts any unified diff into spans, which point into it and add up to it. A line end is always
/// the last byte of its span.
std::vector<DiffSpan> split_diff(std::string_view diff);

/// `diff` with a terminal's colours, none of which reaches past a line end.
std::string colour_diff(std::string_view diff);

}  // namespace assay::detail
