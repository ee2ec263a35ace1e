// Writing UTF-8, and the mark that some editors put before it. Inline, since generating a string
// calls these for each character.
#pragma once

#include <array>
#include <string_view>

namespace assay::detail {

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

inline std::string_view without_byte_order_mark(std::string_view text) {
  return text.starts_with(byte_order_mark) ? text.substr(byte_order_mark.size()) : text;
}

/// The bytes of a code point in UTF-8.
inline unsigned utf8_width(char32_t point) {
  return point < 0x80 ? 1 : point < 0x800 ? 2 : point < 0x10000 ? 3 : 4;
}

/// Writes up to four bytes, and returns their end.
inline char* write_utf8(char* out, char32_t point) {
  if (point < 0x80) [[likely]] {
    *out = static_cast<char>(point);
    return out + 1;
  }
  const unsigned extra = utf8_width(point) - 1;
  constexpr std::array<char32_t, 4> marks = {0x00, 0xC0, 0xE0, 0xF0};
  *out++ = static_cast<char>(marks[extra] | point >> (6 * extra));
  for (unsigned left = extra; left > 0; --left) {
    *out++ = static_cast<char>(0x80U | (point >> (6 * (left - 1)) & 0x3FU));
  }
  return out;
}

}  // namespace assay::detail
