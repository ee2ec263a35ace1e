#include "assay/snapshot/literal.hpp"

#include <algorithm>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/snapshot/print.hpp"
#include "characters.hpp"
#include "matching.hpp"
#include "tokens.hpp"

namespace assay::detail {
namespace {

constexpr std::size_t not_found = std::string_view::npos;

/// Compilers differ on a CR in a raw string, and editors strip the blanks that end a line.
bool fits_raw_string(std::string_view text) {
  for (std::size_t at = 0; at < text.size();) {
    const auto [code, size, valid] = first_character(text.substr(at));
    if (!valid || (is_invisible(code) && code != '\n' && code != '\t')) return false;
    at += size;
    if ((code == ' ' || code == '\t') && (at == text.size() || text[at] == '\n')) return false;
  }
  return true;
}

std::string raw_string(std::string_view body) {
  std::string delimiter;
  if (body.find(")\"") != not_found) {
    // A hash gets past text that holds "snap1", "snap2" and so on in one step.
    for (delimiter = "snap"; body.find(delimiter) != not_found;) {
      const std::uint64_t hash = stable_hash(body) ^ stable_hash(delimiter);
      delimiter = fmt::format("snap{:06x}", hash >> 40U);
    }
  }
  return fmt::format("R\"{0}({1}){0}\"", delimiter, body);
}

/// In octal, which unlike hexadecimal ends after three digits.
std::string quote_in_ascii(std::string_view text) {
  std::string literal;
  for (const char c : quote(text)) {
    literal +=
        is_ascii(c) ? std::string(1, c) : fmt::format("\\{:03o}", static_cast<unsigned char>(c));
  }
  return literal;
}

bool ends_in_lone_raw_string(std::string_view arguments) {
  Tokenizer tokens(arguments);
  bool after_comma = false;
  bool found = false;
  while (const std::optional<Token> token = tokens.next()) {
    found = after_comma && token->kind == Token::Kind::raw_string;
    after_comma = token->is(',');
  }
  return found;
}

}  // namespace

std::string write_literal(std::string_view value, std::string_view indent,
                          std::string_view line_end, Charset charset) {
  const bool needs_escapes = charset == Charset::ascii && !std::ranges::all_of(value, is_ascii);
  const bool may_be_raw = !needs_escapes && fits_raw_string(value);
  const auto quoted = needs_escapes ? quote_in_ascii : quote;
  const bool is_one_line = value.empty() || value.find('\n') >= value.size() - 1;
  if (is_one_line) {
    const bool reads_better_raw = value.find_first_of("\"\\") != not_found &&
                                  value.find_first_of("\n\t") == not_found && may_be_raw;
    return reads_better_raw ? raw_string(value) : quoted(value);
  }
  std::string text;
  if (may_be_raw) {
    for (const std::string_view line : split(value, '\n')) {
      text.append(line_end).append(line.empty() ? "" : indent).append(line);
    }
    return raw_string(text.append(line_end).append(indent));
  }
  for (const std::string_view line : first_lines(value, value.size())) {
    if (!text.empty()) text.append(line_end).append(indent);
    text += quoted(line);
  }
  return text;
}

std::string expected_value(std::string_view compiled, std::string_view arguments) {
  const std::size_t last_break = compiled.rfind('\n');
  const std::string_view indent = compiled.substr(last_break + 1);
  if (!compiled.starts_with('\n') || last_break == 0 ||
      indent.find_first_not_of(" \t") != not_found || !ends_in_lone_raw_string(arguments)) {
    return std::string(compiled);
  }
  std::string value;
  for (const std::string_view line : split(compiled.substr(1, last_break - 1), '\n')) {
    value.append(line.substr(common_prefix(line, indent))) += '\n';
  }
  value.pop_back();
  return value;
}

}  // namespace assay::detail
