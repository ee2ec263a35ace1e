#include "tokens.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "assay/base/encoding.hpp"
#include "characters.hpp"

namespace assay::detail {
namespace {

constexpr std::size_t longest_raw_delimiter = 16;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_blank(char c) { return c == ' ' || c == '\0' || (c >= '\t' && c <= '\r'); }
bool is_encoding_prefix(std::string_view word) {
  return word == "u8" || word == "u" || word == "U" || word == "L";
}

}  // namespace

Tokenizer::Tokenizer(std::string_view source) : source_(source) {
  at_ = after_splices(source.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
}

std::optional<Token> Tokenizer::next() {
  skip_blanks();
  if (at_end()) return std::nullopt;
  const std::size_t start = at_;
  const bool starts_directive = std::exchange(at_line_start_, false) && current() == '#';
  in_directive_ = in_directive_ || starts_directive;
  const Token::Kind kind = read_token();
  return Token{kind, source_.substr(start, read_to_ - start), starts_directive, in_directive_};
}

// GCC and Clang both allow blanks between the backslash and the line end.
std::size_t Tokenizer::after_splices(std::size_t at) const {
  while (at < source_.size() && source_[at] == '\\') {
    const std::size_t end = source_.find_first_not_of(" \t\f\v\r", at + 1);
    if (end == std::string_view::npos || source_[end] != '\n') break;
    at = end + 1;
  }
  return at;
}

char Tokenizer::following() const {
  const std::size_t at = after_splices(at_ + 1);
  return at < source_.size() ? source_[at] : '\0';
}

void Tokenizer::advance() {
  read_to_ = std::min(at_ + 1, source_.size());
  at_ = after_splices(read_to_);
}

void Tokenizer::skip_blanks() {
  while (!at_end()) {
    const char c = current();
    if (c == '/' && following() == '/') {
      while (!at_end() && current() != '\n') advance();
    } else if (c == '/' && following() == '*') {
      advance();
      advance();
      while (!at_end() && (current() != '*' || following() != '/')) advance();
      advance();
      advance();
    } else if (is_blank(c)) {
      at_line_start_ = at_line_start_ || c == '\n';
      in_directive_ = in_directive_ && c != '\n';
      advance();
    } else {
      return;
    }
  }
}

Token::Kind Tokenizer::read_token() {
  const char c = current();
  if (is_digit(c) || (c == '.' && is_digit(following()))) {
    read_number();
    return Token::Kind::number;
  }
  if (is_identifier_byte(c)) return read_word_or_prefixed_literal();
  if (c == '"' || c == '\'') {
    return read_quoted(c == '"' ? Token::Kind::string : Token::Kind::other_literal);
  }
  advance();
  return Token::Kind::punctuation;
}

Token::Kind Tokenizer::read_word_or_prefixed_literal() {
  const std::size_t start = at_;
  while (is_identifier_byte(current())) advance();
  const std::string_view word = source_.substr(start, read_to_ - start);
  if (current() == '"' && word.ends_with('R')) {
    const std::string_view prefix = word.substr(0, word.size() - 1);
    if ((prefix.empty() || is_encoding_prefix(prefix)) && read_raw_string()) {
      return prefix.empty() ? Token::Kind::raw_string : Token::Kind::other_literal;
    }
  }
  if ((current() != '"' && current() != '\'') || !is_encoding_prefix(word))
    return Token::Kind::word;
  return read_quoted(Token::Kind::other_literal);
}

void Tokenizer::read_number() {
  for (char last = '\0';; advance()) {
    const char c = current();
    const bool is_sign = (c == '+' || c == '-') && std::string_view("eEpP").find(last) < 4;
    const bool is_separator = c == '\'' && is_identifier_byte(following());
    if (!is_identifier_byte(c) && c != '.' && !is_sign && !is_separator) return;
    last = c;
  }
}

// One that is never closed ends with its line, as an apostrophe in skipped prose does.
Token::Kind Tokenizer::read_quoted(Token::Kind kind) {
  const char mark = current();
  advance();
  while (!at_end() && current() != '\n') {
    const char c = current();
    advance();
    if (c == mark) return kind;
    if (c == '\\' && current() != '\n') advance();
  }
  return Token::Kind::unclosed_literal;
}

// Splices mean nothing in here.
bool Tokenizer::read_raw_string() {
  const std::string_view head = source_.substr(at_ + 1, longest_raw_delimiter + 1);
  const std::size_t length = head.find_first_of("() \\\t\r\n");
  if (length == std::string_view::npos || head[length] != '(') return false;
  const std::string closing = std::string(")").append(head.substr(0, length)).append("\"");
  const std::size_t end = source_.find(closing, at_ + length + 2);
  at_ = (end == std::string_view::npos ? source_.size() : end + closing.size()) - 1;
  advance();
  return true;
}

}  // namespace assay::detail
