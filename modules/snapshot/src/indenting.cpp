// Gives text that was printed on one line its structure back, for the one layout that there is.
#include "assay/base/error.hpp"
#include "assay/snapshot/print.hpp"
#include "printed_parts.hpp"

namespace assay::detail {
namespace {

/// The size of the literal that starts `text`, or else 1.
std::size_t token_size(std::string_view text) {
  const char mark = text[0];
  if (mark != '"' && mark != '\'') return 1;
  for (std::size_t at = 1; at < text.size(); at += text[at] == '\\' ? 2U : 1U) {
    if (text[at] == mark) return at + 1;
  }
  return 1;
}

}  // namespace

std::string indented(std::string_view one_line, bool fills) try {
  Printer out;
  // The brackets that are open. A comma in parentheses separates no items.
  std::string open;
  for (std::string_view rest = one_line; !rest.empty();) {
    std::size_t size = 2;
    if (rest.starts_with("{ ")) {
      open += '{';
      out.open().next();
    } else if (open.ends_with('{') && rest.starts_with(" }")) {
      open.pop_back();
      out.close();
    } else if (open.ends_with('{') && rest.starts_with(", ")) {
      out.next();
    } else {
      if (rest[0] == '(') open += '(';
      if (rest[0] == ')' && open.ends_with('(')) open.pop_back();
      size = token_size(rest);
      out.text(rest.substr(0, size));
    }
    rest.remove_prefix(size);
  }
  return lay_out_parts(PrintedParts::of(out), fills ? Breaks::filled_lines : Breaks::item_a_line);
} catch (const Error&) {
  return std::string(one_line);  // It is nested too deeply.
}

}  // namespace assay::detail
