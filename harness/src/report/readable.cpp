#include "readable.hpp"

#include <algorithm>
#include <cmath>

#include "assay/base/format.hpp"
#include "assay/base/pattern.hpp"
#include "assay/base/text.hpp"

namespace assay::detail {
namespace {

/// C0 and C1 controls, and the two code points above them that XML does not allow.
bool is_unshowable(std::string_view character) {
  const auto first = static_cast<unsigned char>(character[0]);
  if (character.size() == 1)
    return (first < 0x20 && first != '\t' && first != '\n') || first == 0x7f;
  if (first == 0xc2) return static_cast<unsigned char>(character[1]) < 0xa0;
  return character == "\xef\xbf\xbe" || character == "\xef\xbf\xbf";
}

}  // namespace

std::string visible(std::string_view text) {
  std::string result;
  result.reserve(text.size());
  while (!text.empty()) {
    const std::size_t length = utf8_length(text);
    const std::string_view character = text.substr(0, std::max<std::size_t>(length, 1));
    if (length > 0 && !is_unshowable(character)) {
      result += character;
    } else {
      for (const char byte : character) {
        result += fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
      }
    }
    text.remove_prefix(character.size());
  }
  return result;
}

std::string visible_line(std::string_view text) {
  return replace_all(replace_all(visible(text), "\n", "\\n"), "\t", "\\t");
}

std::string visible_output(std::string_view output) {
  static const Pattern decoration(R"(\x1b\[[0-9;]*[mK]|\r(?=\n))");
  return visible(decoration.replace(output, ""));
}

std::string_view first_line(std::string_view text) { return text.substr(0, text.find('\n')); }

std::string shortened(std::string_view text, std::size_t width) {
  std::size_t end = 0;
  std::size_t last_start = 0;
  for (std::size_t used = 0; used < width && end < text.size(); ++used) {
    last_start = end;
    end += std::max<std::size_t>(utf8_length(text.substr(end)), 1);
  }
  if (end == text.size()) return std::string(text);
  return width == 0 ? "" : std::string(text.substr(0, last_start)) + "…";
}

std::string duration_text(double milliseconds) {
  if (milliseconds < 9.95) return fmt::format("{:.1f} ms", milliseconds);
  if (milliseconds < 999.5) return fmt::format("{:.0f} ms", milliseconds);
  if (milliseconds < 59'995) return fmt::format("{:.2f} s", milliseconds / 1000);
  const double seconds = std::round(milliseconds / 1000);
  return fmt::format("{:.0f} min {:.0f} s", std::floor(seconds / 60), std::fmod(seconds, 60));
}

}  // namespace assay::detail
