// From the draws of characters to a string.
#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <string>

#include "assay/base/encoding.hpp"
#include "codes.hpp"
#include "tape.hpp"

namespace assay::detail {

/// Room for the UTF-8 of some characters, and for the slack. A string that is copied out of it has
/// no spare capacity, in which a sanitizer would miss a read past its end.
class TextBuffer {
 public:
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init)
  explicit TextBuffer(std::size_t characters) {
    const std::size_t room = 4 * characters + Tape::slack;
    if (room > on_stack_.size()) on_heap_.reset(new char[room]);
  }

  char* data() { return on_heap_ ? on_heap_.get() : on_stack_.data(); }

 private:
  std::unique_ptr<char[]> on_heap_;
  std::array<char, 1024> on_stack_;
};

/// Writes the characters of `size` draws on a tape as UTF-8, and returns their end.
inline char* write_characters(char* out, const std::uint64_t* codes, std::size_t size) {
  // Most stretches are ASCII, which takes no branch for each character.
  for (std::size_t first = 0; first < size; first += Tape::slack) {
    const std::size_t count = std::min(size - first, Tape::slack);
    std::uint64_t all = 0;
    for_each_of_slack([&](std::size_t at) {
      const std::uint64_t code = codes[first + at];
      all |= code;
      out[at] = ascii_by_draw[code % 128];
    });
    if (all < 128) {
      out += count;
      continue;
    }
    for (std::size_t at = 0; at < count; ++at) {
      out = write_utf8(out, decode_character(codes[first + at]));
    }
  }
  return out;
}

/// Draws the `count` characters of the open list.
inline std::string characters_of_run(Draws& draws, std::size_t count) {
  const auto [codes, size] = draws.run(DrawKind::character, character_bound, count);
  TextBuffer buffer(count);
  char* const end = write_characters(buffer.data(), codes, size);
  return {buffer.data(), std::fill_n(end, count - size, ascii_by_draw[0])};
}

}  // namespace assay::detail
