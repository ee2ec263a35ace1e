#include "characters.hpp"

#include <array>

#include "assay/base/encoding.hpp"
#include "assay/base/text.hpp"

namespace assay::detail {

Utf8Character first_character(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return {lead, 1, true};
  const std::size_t size = utf8_length(text);
  if (size == 0) return {lead, 1, false};
  char32_t code = lead & (0x7FU >> size);
  for (std::size_t i = 1; i < size; ++i) {
    code = code << 6U | (static_cast<unsigned char>(text[i]) & 0x3FU);
  }
  return {code, size, true};
}

void append_utf8(std::string& text, char32_t code) {
  std::array<char, 4> bytes{};
  text.append(bytes.data(), write_utf8(bytes.data(), code));
}

bool is_invisible(char32_t code) {
  const auto within = [code](char32_t low, char32_t high) { return code >= low && code <= high; };
  if (code < 0x7F) return code < 0x20;
  return code <= 0xA0 || code == 0xAD || code == 0x61C || within(0x2000, 0x200F) ||
         within(0x2028, 0x202F) || within(0x205F, 0x206F) || code == 0xFEFF ||
         within(0xFFFE, 0xFFFF) || within(0xE0000, 0xE007F);
}

}  // namespace assay::detail
