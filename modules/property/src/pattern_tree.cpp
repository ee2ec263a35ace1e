#include "pattern_tree.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "assay/base/encoding.hpp"
#include "assay/base/format.hpp"
#include "assay/base/pattern.hpp"
#include "assay/base/text.hpp"
#include "codes.hpp"

namespace assay::detail {
namespace {

using CodeSet = std::vector<CodeRange>;

CodeSet complement(CodeSet set) {
  std::ranges::sort(set, {}, &CodeRange::low);
  CodeSet rest;
  char32_t next = 0;
  for (const auto& [low, high] : set) {
    if (low > next) rest.push_back({next, low - 1});
    next = std::max<char32_t>(next, high + 1);
  }
  if (next <= highest_code_point) rest.push_back({next, highest_code_point});
  return rest;
}

/// That of \d, \w or \s, or in capitals the rest.
std::optional<CodeSet> named_set(char letter) {
  const char lower = static_cast<char>(letter | 0x20);
  const CodeSet set = lower == 'd'   ? CodeSet{{'0', '9'}}
                      : lower == 'w' ? CodeSet{{'0', '9'}, {'A', 'Z'}, {'_', '_'}, {'a', 'z'}}
                      : lower == 's' ? CodeSet{{'\t', '\r'}, {' ', ' '}}
                                     : CodeSet();
  if (set.empty()) return std::nullopt;
  return lower == letter ? set : complement(set);
}

PatternNode node_of(const CodeSet& set) {
  constexpr std::size_t longest_alphabet = 256;
  CodeSet excluded = complement(set);
  excluded.insert(excluded.end(), {{0, 0x7F}, {0xD800, 0xDFFF}});
  PatternNode node{.kind = PatternNode::Kind::characters, .wide = complement(excluded)};
  for (const char unit : ascii_by_draw) {
    const auto point = static_cast<char32_t>(unit);
    const auto holds = [&](CodeRange range) { return range.low <= point && point <= range.high; };
    if (std::ranges::any_of(set, holds)) node.alphabet += unit;
  }
  std::size_t count = 0;
  for (const auto& [low, high] : node.wide) count += high - low + 1;
  if (count > longest_alphabet) return node;
  for (const auto& [low, high] : std::exchange(node.wide, {})) {
    std::array<char, 4> units{};
    for (char32_t point = low; point <= high; ++point) {
      node.alphabet.append(units.data(), write_utf8(units.data(), point));
    }
  }
  return node;
}

/// It reads only what PCRE2 has found well formed.
class PatternParser {
 public:
  explicit PatternParser(std::string_view pattern) : pattern_(pattern), rest_(pattern) {}

  PatternNode alternatives(bool is_outermost) {
    PatternNode node = labelled({PatternNode::Kind::alternatives});
    do {
      PatternNode& sequence = node.parts.emplace_back();
      if (is_outermost) take("^");
      while (!at_end()) {
        if (is_outermost && (rest_ == "$" || rest_.starts_with("$|")) && take("$")) break;
        sequence.parts.push_back(repeated(atom()));
      }
    } while (take("|"));
    return node.parts.size() == 1 ? std::move(node.parts[0]) : std::move(node);
  }

 private:
  bool at_end() const { return rest_.empty() || rest_[0] == '|' || rest_[0] == ')'; }
  bool is_at_any(std::string_view units) const {
    return !rest_.empty() && units.find(rest_[0]) != std::string_view::npos;
  }
  bool take(std::string_view start) {
    const bool is_there = rest_.starts_with(start);
    if (is_there) rest_.remove_prefix(start.size());
    return is_there;
  }
  std::string_view take_while(std::string_view units, std::size_t most = std::string_view::npos) {
    const std::string_view taken = rest_.substr(0, std::min(most, rest_.find_first_not_of(units)));
    rest_.remove_prefix(taken.size());
    return taken;
  }
  void require(bool holds, std::string_view what) const {
    if (holds) return;
    refuse(fmt::format("matching cannot make text for '{}': it has {} at character {}.", pattern_,
                       what, pattern_.size() - rest_.size() + 1));
  }
  PatternNode labelled(PatternNode node) {
    node.label = ++last_label_;
    return node;
  }

  PatternNode repeated(PatternNode part) {
    PatternNode node = labelled({PatternNode::Kind::repeat});
    const auto count = [&] { return parse_unsigned(take_while("0123456789")); };
    if (is_at_any("*+?")) {
      node.least = rest_[0] == '+' ? 1 : 0;
      node.most = rest_[0] == '?' ? 1 : any_length;
      rest_.remove_prefix(1);
    } else if (take("{")) {
      const auto least = count();
      node.least = static_cast<std::size_t>(least.value_or(0));
      node.most = take(",") ? static_cast<std::size_t>(count().value_or(any_length)) : node.least;
      require(least && take("}"), "a { that is neither escaped nor a count");
    } else {
      return part;
    }
    require(!rest_.starts_with('+'), "a possessive repeat");
    take("?");
    node.parts.push_back(std::move(part));
    return node;
  }

  PatternNode atom() {
    require(!is_at_any("^$"), "an anchor that is not at an end");
    if (take("(")) {
      const bool looks_behind = rest_.starts_with("?<=") || rest_.starts_with("?<!");
      if (!looks_behind && (take("?<") || take("?P<"))) {
        rest_.remove_prefix(rest_.find('>') + 1);
      } else {
        require(take("?:") || !is_at_any("?*"), "a look-around, an option or a special group");
      }
      PatternNode group = alternatives(false);
      take(")");
      return group;
    }
    PatternNode node = labelled(node_of(take(".")   ? complement({{'\n', '\n'}})
                                        : take("[") ? bracketed()
                                                    : member()));
    require(!node.alphabet.empty() || !node.wide.empty(), "the end of a class with no character");
    return node;
  }

  CodeSet bracketed() {
    const bool is_negated = take("^");
    CodeSet set;
    do {
      require(!rest_.starts_with("[:"), "a POSIX class");
      CodeSet more = member();
      if (!rest_.starts_with("-]") && more.size() == 1 && take("-"))
        more[0].high = member()[0].high;
      set.insert(set.end(), more.begin(), more.end());
    } while (!take("]"));
    return is_negated ? complement(set) : set;
  }

  /// A character, or an escape.
  CodeSet member() {
    const auto just = [](char32_t point) { return CodeSet{{point, point}}; };
    if (take("\\x")) {
      const bool is_braced = take("{");
      const std::string digits(take_while("0123456789abcdefABCDEF", is_braced ? 16 : 2));
      require(!digits.empty() && (!is_braced || take("}")), "a \\x with no number");
      return just(static_cast<char32_t>(std::stoul(digits, nullptr, 16)));
    }
    if (take("\\") &&
        is_at_any(std::string_view(ascii_by_draw.data(), 62))) {  // Letters and digits.
      const std::size_t control = std::string_view("nrtfea").find(rest_[0]);
      const std::optional<CodeSet> set = control != std::string_view::npos
                                             ? just(U"\n\r\t\f\x1b\a"[control])
                                             : named_set(rest_[0]);
      require(set.has_value(), "a back-reference, a boundary or an unknown escape");
      rest_.remove_prefix(1);
      return *set;
    }
    const std::size_t size = utf8_length(rest_);
    char32_t point = static_cast<unsigned char>(rest_[0]) & (size == 1 ? 0x7FU : 0x7FU >> size);
    for (const char unit : rest_.substr(1, size - 1))
      point = point << 6U | (static_cast<unsigned char>(unit) & 0x3FU);
    rest_.remove_prefix(size);
    return just(point);
  }

  std::string_view pattern_;
  std::string_view rest_;
  Label last_label_ = stable_hash(pattern_);
};

}  // namespace

PatternNode parse_pattern(std::string_view pattern) {
  try {
    const Pattern checked(pattern, Pattern::Extent::whole);
  } catch (const Error& problem) {
    refuse(problem.what());
  }
  return {.parts = {PatternParser(pattern).alternatives(true)}, .label = stable_hash(pattern)};
}

}  // namespace assay::detail
