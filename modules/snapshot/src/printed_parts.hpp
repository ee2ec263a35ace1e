// A Printer keeps one string, in which five control bytes mark the structure. That costs no more
// than the text itself, and makes sorting items a matter of sorting substrings.
#pragma once

#include <string>
#include <string_view>

#include "assay/snapshot/print.hpp"

namespace assay::detail {

inline constexpr char open_mark = '\1';
inline constexpr char item_mark = '\2';
inline constexpr char close_mark = '\3';
/// Stands before a printable stand-in for one of these bytes in the text itself.
inline constexpr char escape_mark = '\4';
/// Follows the opening of a map.
inline constexpr char entries_mark = '\5';

struct PrintedParts {
  static std::string& of(Printer& printer) { return printer.parts_; }
  static std::string_view of(const Printer& printer) { return printer.parts_; }
};

enum class Breaks { none, item_a_line, filled_lines };
std::string lay_out_parts(std::string_view parts, Breaks breaks);

}  // namespace assay::detail
