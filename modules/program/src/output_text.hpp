// A program's bytes as lines that a person can read and an editor leaves alone. The escapes and the
// marks are cram's, so snapshots of a ProgramOutput and transcripts read alike.
#pragma once

#include <string>
#include <string_view>

namespace assay::detail {

inline constexpr std::string_view escaped_mark = " (esc)";
inline constexpr std::string_view no_newline_mark = " (no-eol)";

/// Whether every byte is printable ASCII.
bool is_printable_ascii(std::string_view text);
/// Whether it is UTF-8 with no control character.
bool is_plain_text(std::string_view text);

/// Printable ASCII, with `\t`, `\r`, `\\` and `\xNN` for the rest.
std::string escape_bytes(std::string_view bytes);
/// The reverse, for all of C's escapes. A backslash that starts none stands for itself.
std::string unescape_bytes(std::string_view text);

/// "<name>:", then the lines indented, each behind a newline; nothing for no bytes. No two inputs
/// give the same text.
std::string show_stream(std::string_view name, std::string_view bytes);
/// As `show_stream`, but the middle of a long one is left out.
std::string show_stream_briefly(std::string_view name, std::string_view bytes);

}  // namespace assay::detail
