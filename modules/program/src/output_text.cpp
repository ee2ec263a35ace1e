#include "output_text.hpp"

#include <algorithm>
#include <charconv>
#include <ostream>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/program/process.hpp"
#include "assay/system/process.hpp"

namespace assay::detail {
namespace {

bool is_control_byte(unsigned char byte) { return byte < ' ' || byte == 0x7f; }
bool is_printable_byte(unsigned char byte) { return byte >= ' ' && byte < 0x7f; }

/// Takes up to `most` digits off the front of `text`, and adds their byte if there are `fewest`.
bool take_numeric_escape(std::string_view& text, int base, std::size_t fewest, std::size_t most,
                         std::string& bytes) {
  unsigned value = 0;
  const char* end =
      std::from_chars(text.data(), text.data() + std::min(most, text.size()), value, base).ptr;
  const auto digits = static_cast<std::size_t>(end - text.data());
  if (digits < fewest) return false;
  bytes += static_cast<char>(value);
  text.remove_prefix(digits);
  return true;
}

/// `text` follows a backslash. Takes an escape off its front, if it starts with one.
bool take_escape(std::string_view& text, std::string& bytes) {
  constexpr std::string_view letters = "\\'\"abfnrtv";
  constexpr std::string_view meanings = "\\'\"\a\b\f\n\r\t\v";
  if (text.empty()) return false;
  std::string_view rest = text.substr(1);
  if (const std::size_t index = letters.find(text[0]); index != std::string_view::npos) {
    bytes += meanings[index];
  } else if (text[0] != 'x' || !take_numeric_escape(rest, 16, 2, 2, bytes)) {
    return take_numeric_escape(text, 8, 1, 3, bytes);
  }
  text = rest;
  return true;
}

bool can_show_unescaped(std::string_view line) {
  const auto hidden = [](char byte) {
    return byte != '\t' && is_control_byte(static_cast<unsigned char>(byte));
  };
  return std::ranges::none_of(line, hidden) && is_utf8(line) && !line.ends_with(escaped_mark) &&
         !line.ends_with(no_newline_mark);
}

void append_shown_lines(std::string& text, std::string_view bytes) {
  for (const std::string_view line : lines(bytes)) {
    text += line.empty() ? "\n" : "\n  ";
    if (can_show_unescaped(line)) {
      text += line;
    } else {
      text.append(escape_bytes(line)).append(escaped_mark);
    }
  }
  if (!bytes.ends_with('\n')) text += no_newline_mark;
}

}  // namespace

bool is_printable_ascii(std::string_view text) {
  return std::ranges::all_of(text, is_printable_byte);
}

bool is_plain_text(std::string_view text) {
  return std::ranges::none_of(text, is_control_byte) && is_utf8(text);
}

std::string escape_bytes(std::string_view bytes) {
  constexpr std::string_view hex_digits = "0123456789abcdef";
  std::string text;
  for (const char character : bytes) {
    const auto byte = static_cast<unsigned char>(character);
    if (byte == '\\') {
      text += "\\\\";
    } else if (byte == '\t') {
      text += "\\t";
    } else if (byte == '\r') {
      text += "\\r";
    } else if (is_printable_byte(byte)) {
      text += character;
    } else {
      text += {'\\', 'x', hex_digits[byte / 16], hex_digits[byte % 16]};
    }
  }
  return text;
}

std::string unescape_bytes(std::string_view text) {
  std::string bytes;
  while (!text.empty()) {
    const char first = text[0];
    text.remove_prefix(1);
    if (first != '\\' || !take_escape(text, bytes)) bytes += first;
  }
  return bytes;
}

std::string show_stream(std::string_view name, std::string_view bytes) {
  if (bytes.empty()) return {};
  std::string text = fmt::format("\n{}:", name);
  append_shown_lines(text, bytes);
  return text;
}

std::string show_stream_briefly(std::string_view name, std::string_view bytes) {
  constexpr std::size_t head_size = 1024;
  constexpr std::size_t tail_size = 3072;
  if (bytes.size() <= head_size + tail_size) return show_stream(name, bytes);

  std::string_view head = bytes.substr(0, head_size);
  std::string_view tail = bytes.substr(bytes.size() - tail_size);
  if (const auto end = head.rfind('\n'); end != std::string_view::npos) {
    head = head.substr(0, end + 1);
  }
  if (const auto end = tail.find('\n'); end < tail.size() - 1) tail.remove_prefix(end + 1);
  std::string text = show_stream(name, head);
  text += fmt::format("\n[{} left out]", counted(bytes.size() - head.size() - tail.size(), "byte"));
  append_shown_lines(text, tail);
  return text;
}

}  // namespace assay::detail

namespace assay {

std::string to_string(const ProgramOutput& output) {
  const std::string described = detail::os::ExitStatus{.signal = output.signal}.describe();
  const std::string end = output.signal == 0
                              ? fmt::format("status: {}", output.status)
                              : "signal: " + described.substr(0, described.find(" ("));
  // So that one snapshot serves every system.
  const auto show = [](std::string_view name, const std::string& bytes) {
    if (!detail::os::is_windows) return detail::show_stream(name, bytes);
    return detail::show_stream(name, detail::replace_all(bytes, "\r\n", "\n"));
  };
  return end + show("out", output.out) + show("err", output.err);
}

std::ostream& operator<<(std::ostream& stream, const ProgramOutput& output) {
  return stream << to_string(output);
}

}  // namespace assay
