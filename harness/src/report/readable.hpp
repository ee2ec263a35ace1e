// Tests print any bytes at all, while a terminal obeys some of them and XML forbids others.
#pragma once

#include <string>
#include <string_view>

namespace assay::detail {

/// Valid UTF-8 with no control character but tab and line feed. Other bytes are spelled `\x1b`.
std::string visible(std::string_view text);
/// The same, with tabs and line feeds spelled out too.
std::string visible_line(std::string_view text);
/// What a program printed, as `visible` text, less its colour codes and with CRLF as a line feed.
std::string visible_output(std::string_view output);

std::string_view first_line(std::string_view text);
/// At most `width` characters of valid UTF-8, ending in an ellipsis where it was cut.
std::string shortened(std::string_view text, std::size_t width);

/// "0.4 ms", "12 ms", "1.25 s" or "2 min 5 s".
std::string duration_text(double milliseconds);

}  // namespace assay::detail
