// Marking up a finished diff.
#include <algorithm>

#include "assay/snapshot/diff.hpp"
#include "characters.hpp"
#include "matching.hpp"

namespace assay::detail {
namespace {

using SpanKind = DiffSpan::Kind;

bool is_word_byte(char c) { return is_letter_or_digit(c) || c == '_' || !is_ascii(c); }

/// The words of a diff line, and each other character alone, less its sign and its end.
std::vector<std::string_view> words_of(std::string_view line) {
  line = line.substr(1, line.find('\n') - 1);
  std::vector<std::string_view> words;
  while (!line.empty()) {
    std::size_t size = 1;
    while (size < line.size() && is_word_byte(line[0]) && is_word_byte(line[size])) ++size;
    words.push_back(line.substr(0, size));
    line.remove_prefix(size);
  }
  return words;
}

/// Adds a removed or added line, with the words that its partner lacks marked.
void add_changed_line(std::vector<DiffSpan>& spans, std::string_view line,
                      std::string_view partner) {
  const bool removed = line[0] == '-';
  const SpanKind plain = removed ? SpanKind::removed : SpanKind::added;
  const SpanKind marked = removed ? SpanKind::removed_word : SpanKind::added_word;
  spans.push_back({plain, line});
  if (partner.empty()) return;

  const std::vector<std::string_view> words = words_of(line);
  const std::vector<std::string_view> others = words_of(partner);
  std::vector<SpanKind> kinds(words.size(), marked);
  bool related = false;
  for (const MatchedPair& pair :
       removed ? match_items(words, others) : match_items(others, words)) {
    const std::size_t index = removed ? pair.left : pair.right;
    kinds[index] = plain;
    related = related || words[index] != " ";
  }
  if (!related) return;

  spans.back().text = line.substr(0, 1);
  const auto extend = [&](SpanKind kind, std::string_view text) {
    if (spans.back().kind != kind) spans.push_back({kind, text.substr(0, 0)});
    spans.back().text = {spans.back().text.data(), spans.back().text.size() + text.size()};
  };
  for (std::size_t i = 0; i < words.size(); ++i) extend(kinds[i], words[i]);
  if (line.ends_with('\n')) extend(plain, line.substr(line.size() - 1));
}

std::string_view colour_of(SpanKind kind) {
  switch (kind) {
    case SpanKind::heading:
      return "\x1b[36m";
    case SpanKind::removed:
      return "\x1b[31m";
    case SpanKind::added:
      return "\x1b[32m";
    case SpanKind::removed_word:
      return "\x1b[1;7;31m";
    case SpanKind::added_word:
      return "\x1b[1;7;32m";
    case SpanKind::context:
      break;
  }
  return {};
}

}  // namespace

std::vector<DiffSpan> split_diff(std::string_view diff) {
  const std::vector<std::string_view> all = first_lines(diff, diff.size());
  // In a run of changed lines, the nth added one is the partner of the nth removed one.
  std::vector<std::string_view> partners(all.size());
  std::size_t unpaired = 0;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const char sign = all[i][0];
    if (sign == '-' && (i == 0 || all[i - 1][0] != '-')) unpaired = i;
    if (sign != '-' && sign != '+' && sign != '\\') unpaired = i;
    if (sign == '+' && all[unpaired][0] == '-') {
      partners[i] = all[unpaired];
      partners[unpaired++] = all[i];
    }
  }

  std::vector<DiffSpan> spans;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const char sign = all[i][0];
    if (sign == '-' || sign == '+') {
      add_changed_line(spans, all[i], partners[i]);
    } else {
      spans.push_back(
          {sign == '@' || sign == '\\' ? SpanKind::heading : SpanKind::context, all[i]});
    }
  }
  return spans;
}

std::string colour_diff(std::string_view diff) {
  std::string coloured;
  for (const auto& [kind, text] : split_diff(diff)) {
    const std::string_view shown = text.substr(0, text.find('\n'));
    if (kind == SpanKind::context || shown.empty()) {
      coloured += text;
    } else {
      coloured.append(colour_of(kind)).append(shown).append("\x1b[0m");
      coloured += text.substr(shown.size());
    }
  }
  return coloured;
}

}  // namespace assay::detail
