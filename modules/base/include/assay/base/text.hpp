// Small functions over text that several modules need.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace assay::detail {

/// The parts between separators; empty text has one, empty, part.
std::vector<std::string_view> split(std::string_view text, char separator);
/// The lines without their "\n". A final "\n" starts no further line.
std::vector<std::string_view> lines(std::string_view text);
std::string join(const std::vector<std::string>& parts, std::string_view separator);
std::string_view trim(std::string_view text);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
/// Every line that is not empty behind `prefix`; each line ends in "\n".
std::string indent(std::string_view text, std::string_view prefix);
/// "1 test", "2 tests".
std::string counted(std::uint64_t count, std::string_view noun);

/// The whole text as a decimal number, or nothing.
std::optional<std::uint64_t> parse_unsigned(std::string_view text);
/// The whole text as a finite number, or nothing.
std::optional<double> parse_real(std::string_view text);

/// The bytes in the UTF-8 character that starts `text`, or 0 if it starts with none.
std::size_t utf8_length(std::string_view text);
bool is_utf8(std::string_view text);
/// The start of `text`, in at most `most` bytes, with no character cut in two.
std::string_view utf8_prefix(std::string_view text, std::size_t most);

/// One word for a POSIX shell, quoted only where it must be.
std::string shell_quote(std::string_view word);
std::string shell_command(const std::vector<std::string>& words);

/// 64-bit FNV-1a. File names and seeds are made from it, so it is a stored format.
std::uint64_t stable_hash(std::string_view text);

}  // namespace assay::detail
