// C++ source as the preprocessor cuts it, as far as finding a macro call needs: comments, every
// kind of literal, digit separators, line splices and directives. Any bytes are accepted, in linear
// time.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace assay::detail {

struct Token {
  /// `string` and `raw_string` are narrow literals with no encoding prefix.
  enum class Kind {
    word,
    number,
    string,
    raw_string,
    other_literal,
    unclosed_literal,
    punctuation
  };

  Kind kind;
  std::string_view text;  ///< Points into the source.
  bool starts_directive;
  bool in_directive;

  bool is(char punctuation) const { return kind == Kind::punctuation && text[0] == punctuation; }
  bool is_string() const { return kind == Kind::string || kind == Kind::raw_string; }
};

class Tokenizer {
 public:
  explicit Tokenizer(std::string_view source);
  std::optional<Token> next();

 private:
  bool at_end() const { return at_ >= source_.size(); }
  char current() const { return at_end() ? '\0' : source_[at_]; }
  char following() const;
  std::size_t after_splices(std::size_t at) const;
  void advance();

  void skip_blanks();
  Token::Kind read_token();
  Token::Kind read_word_or_prefixed_literal();
  void read_number();
  Token::Kind read_quoted(Token::Kind kind);
  bool read_raw_string();

  std::string_view source_;
  std::size_t at_ = 0;
  std::size_t read_to_ = 0;  ///< The end of the last character read: `at_`, less any splices.
  bool at_line_start_ = true;
  bool in_directive_ = false;
};

}  // namespace assay::detail
