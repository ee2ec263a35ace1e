// What the printer, the diffs and the literals agree on about single characters.
#pragma once

#include <string>
#include <string_view>

namespace assay::detail {

/// In ASCII, whatever the locale.
inline bool is_letter_or_digit(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9');
}

inline bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }

/// As GCC and Clang take them.
inline bool is_identifier_byte(char c) {
  return is_letter_or_digit(c) || c == '_' || c == '$' || !is_ascii(c);
}

struct Utf8Character {
  char32_t code;     ///< The byte itself when it is not valid.
  std::size_t size;  ///< At least 1.
  bool valid;
};
/// `text` must not be empty.
Utf8Character first_character(std::string_view text);
void append_utf8(std::string& text, char32_t code);

/// Control characters, and those that show as nothing, pass for a space or reorder their line.
bool is_invisible(char32_t code);

}  // namespace assay::detail
