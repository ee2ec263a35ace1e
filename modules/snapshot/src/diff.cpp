#include "assay/snapshot/diff.hpp"

#include <algorithm>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "characters.hpp"
#include "matching.hpp"

namespace assay::detail {
namespace {

constexpr std::size_t context_lines = 3;
constexpr std::size_t kept_before_change = 60;
constexpr std::size_t bytes_a_row = 16;
constexpr std::size_t most_byte_rows = 8;

std::size_t count_lines(std::string_view text) {
  std::size_t count = 0;
  for (std::size_t at = 0; at < text.size(); ++count) {
    at = std::min(text.find('\n', at), text.size()) + 1;
  }
  return count;
}

std::string_view last_lines(std::string_view text, std::size_t count) {
  std::size_t start = text.size();
  for (; start > 0 && count > 0; --count) start = text.substr(0, start - 1).rfind('\n') + 1;
  return text.substr(start);
}

/// Tabs, trailing spaces and combining accents are too common to mark in lines that did not change.
void append_visibly(std::string& out, std::string_view text, bool changed, bool ends_line) {
  constexpr char32_t control_pictures = 0x2400;
  const std::size_t trailing = ends_line ? text.find_last_not_of(" \t\r") + 1 : text.size();
  for (std::size_t at = 0; at < text.size();) {
    const auto [code, size, valid] = first_character(text.substr(at));
    if (!valid) {
      out += fmt::format("<0x{:02X}>", static_cast<unsigned>(code));
    } else if (code == '\t') {
      out += changed ? "→" : "\t";
    } else if (code == ' ' && changed && at >= trailing) {
      out += "·";
    } else if (code < ' ') {
      append_utf8(out, control_pictures + code);
    } else if (is_invisible(code) || (changed && code >= 0x300 && code <= 0x36F)) {
      out += fmt::format("<U+{:04X}>", static_cast<unsigned>(code));
    } else {
      out += text.substr(at, size);
    }
    at += size;
  }
}

class Hunk {
 public:
  Hunk(bool marks_last_line, DiffLimits limits)
      : marks_last_line_(marks_last_line), limits_(limits) {}

  void add_context(std::string_view text) {
    for (const std::string_view line : first_lines(text, context_lines)) {
      add_line(' ', line, 0);
      ++removed_;
      ++added_;
    }
  }

  void add_change(const ChangedBlock& block) {
    const std::vector<std::string_view> removed = first_lines(block.removed, limits_.lines_a_side);
    const std::vector<std::string_view> added = first_lines(block.added, limits_.lines_a_side);
    removed_ += add_side('-', removed, added, count_lines(block.removed));
    added_ += add_side('+', added, removed, count_lines(block.added));
  }

  std::size_t shown() const { return shown_; }
  std::size_t removed() const { return removed_; }
  std::size_t added() const { return added_; }

  /// The arguments are how many lines of each text stand before it.
  std::string text(std::size_t expected_before, std::size_t actual_before) const {
    return fmt::format("@@ -{},{} +{},{} @@\n{}", expected_before + (removed_ > 0 ? 1 : 0),
                       removed_, actual_before + (added_ > 0 ? 1 : 0), added_, body_);
  }

 private:
  std::size_t add_side(char sign, const std::vector<std::string_view>& own,
                       const std::vector<std::string_view>& other, std::size_t total) {
    for (std::size_t i = 0; i < own.size(); ++i) {
      add_line(sign, own[i], i < other.size() ? common_prefix(own[i], other[i]) : 0);
    }
    if (total > own.size()) {
      body_ += fmt::format("\\ {} not shown\n", counted(total - own.size(), "more line"));
    }
    return total;
  }

  /// A long line is cut to the part around `focus`.
  void add_line(char sign, std::string_view line, std::size_t focus) {
    const bool has_end = line.ends_with('\n');
    if (has_end) line.remove_suffix(1);
    const bool skips = line.size() > limits_.width && focus > 2 * kept_before_change;
    const std::size_t start = skips ? utf8_prefix(line, focus - kept_before_change).size() : 0;
    const std::size_t end = utf8_prefix(line, start + limits_.width).size();
    body_ += sign;
    if (start > 0) body_ += fmt::format("[{} bytes]…", start);
    append_visibly(body_, line.substr(start, end - start), sign != ' ', end == line.size());
    if (end < line.size()) body_ += fmt::format("…[{}]", counted(line.size() - end, "byte"));
    body_ += '\n';
    if (!has_end && sign != ' ' && marks_last_line_) body_ += "\\ No newline at end of file\n";
    ++shown_;
  }

  bool marks_last_line_;
  DiffLimits limits_;
  std::string body_;
  std::size_t shown_ = 0;
  std::size_t removed_ = 0;
  std::size_t added_ = 0;
};

std::string_view text_between(const char* start, const char* end) {
  return {start, static_cast<std::size_t>(end - start)};
}

std::string byte_row(char sign, std::string_view bytes, std::size_t offset) {
  if (offset >= bytes.size()) return {};
  std::string digits;
  std::string letters;
  for (const char byte : bytes.substr(offset, bytes_a_row)) {
    digits += fmt::format("{:02x} ", static_cast<unsigned char>(byte));
    letters += byte >= ' ' && byte <= '~' ? byte : '.';
  }
  return fmt::format("{}{:08x}  {:48} |{}|\n", sign, offset, digits, letters);
}

}  // namespace

std::string unified_diff(std::string_view expected, std::string_view actual, DiffLimits limits) {
  const std::vector<ChangedBlock> blocks = changed_blocks(expected, actual, limits.lines);
  // Where neither text ends in a newline, saying so is only noise.
  const bool marks_last_line = expected.ends_with('\n') || actual.ends_with('\n');
  std::string diff;
  std::size_t shown = 0;
  std::size_t expected_line = 0;
  std::size_t actual_line = 0;
  const char* done = expected.data();
  auto block = blocks.begin();
  while (block != blocks.end() && shown < limits.lines) {
    const std::string_view gap = text_between(done, block->removed.data());
    const std::string_view lead = last_lines(gap, context_lines);
    const std::size_t skipped = count_lines(gap.substr(0, gap.size() - lead.size()));
    Hunk hunk(marks_last_line, limits);
    hunk.add_context(lead);
    for (bool joins_next = true; joins_next;) {
      hunk.add_change(*block);
      done = block->removed.data() + block->removed.size();
      const bool is_last = ++block == blocks.end();
      const std::vector<std::string_view> after = first_lines(
          text_between(done, is_last ? expected.data() + expected.size() : block->removed.data()),
          2 * context_lines + 1);
      joins_next =
          !is_last && after.size() <= 2 * context_lines && shown + hunk.shown() < limits.lines;
      for (std::size_t i = 0; i < after.size() && (joins_next || i < context_lines); ++i) {
        hunk.add_context(after[i]);
        done += after[i].size();
      }
    }
    diff += hunk.text(expected_line + skipped, actual_line + skipped);
    expected_line += skipped + hunk.removed();
    actual_line += skipped + hunk.added();
    shown += hunk.shown();
  }
  if (block != blocks.end()) diff += "\\ later differences not shown\n";
  return diff;
}

std::string byte_diff(std::string_view expected, std::string_view actual) {
  if (expected == actual) return {};
  const std::size_t first = common_prefix(expected, actual);
  std::string diff =
      fmt::format("@@ -{} +{}, first difference at offset {} @@\n",
                  counted(expected.size(), "byte"), counted(actual.size(), "byte"), first);
  const auto rest = [](std::string_view bytes, std::size_t offset) {
    return bytes.substr(std::min(offset, bytes.size()));
  };
  std::size_t offset = first - first % bytes_a_row;
  if (offset > 0) diff += byte_row(' ', expected, offset - bytes_a_row);
  for (std::size_t row = 0; rest(expected, offset) != rest(actual, offset); ++row) {
    if (row == most_byte_rows) return diff + "\\ later differences not shown\n";
    offset += common_prefix(rest(expected, offset), rest(actual, offset));
    offset -= offset % bytes_a_row;
    diff += byte_row('-', expected, offset) + byte_row('+', actual, offset);
    offset += bytes_a_row;
  }
  return diff;
}

}  // namespace assay::detail
