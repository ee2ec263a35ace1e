// Text from a pattern. A repeat is a list and a choice is an alternative, so the shrinker and the
// fuzzer need to know nothing of patterns.
#include <array>
#include <map>

#include "assay/base/encoding.hpp"
#include "assay/base/own_work.hpp"
#include "assay/property/choices.hpp"
#include "pattern_tree.hpp"

namespace assay::detail {
namespace {

void add_wide_character(Draws& draws, const std::vector<CodeRange>& ranges, std::string& text) {
  char32_t count = 0;
  for (const auto& [low, high] : ranges) count += high - low + 1;
  char32_t place = draw_integer<char32_t>(draws, 0, count - 1);
  auto range = ranges.begin();
  for (; place > range->high - range->low; ++range) place -= range->high - range->low + 1;
  std::array<char, 4> units{};
  text.append(units.data(), write_utf8(units.data(), range->low + place));
}

void add_match(Draws& draws, const PatternNode& node, std::string& text) {
  using Kind = PatternNode::Kind;
  if (node.kind == Kind::sequence) {
    for (const PatternNode& part : node.parts) add_match(draws, part, text);
  } else if (node.kind == Kind::alternatives) {
    const OpenSpan span(draws, SpanKind::alternatives, node.label);
    add_match(draws, node.parts[draw_index(draws, DrawKind::alternative, node.parts.size())], text);
  } else if (node.kind == Kind::repeat) {
    const PatternNode& part = node.parts[0];
    if (part.kind == Kind::characters && part.wide.empty()) {
      text += draw_string(draws, node.least, node.most, part.alphabet);
      return;
    }
    const OpenSpan span(draws, SpanKind::list, node.label);
    for (std::size_t count = draw_length(draws, node.least, node.most); count > 0; --count) {
      const OpenItem item(draws);
      add_match(draws, part, text);
    }
  } else if (node.wide.empty()) {
    text += node.alphabet.size() == 1 ? node.alphabet : draw_string(draws, 1, 1, node.alphabet);
  } else {
    constexpr std::array ascii_and_wide = {7.0, 1.0};
    const OpenSpan span(draws, SpanKind::alternatives, node.label);
    if (node.alphabet.empty() || draws.weighted(ascii_and_wide.data(), 2) == 1) {
      return add_wide_character(draws, node.wide, text);
    }
    text += draw_string(draws, 1, 1, node.alphabet);
  }
}

const PatternNode& tree_of(std::string_view pattern) {
  const OwnWork own;
  constexpr std::size_t most_kept = 100;
  thread_local std::map<std::string, PatternNode, std::less<>> trees;
  if (const auto found = trees.find(pattern); found != trees.end()) return found->second;
  if (trees.size() == most_kept) trees.clear();
  return trees.emplace(pattern, parse_pattern(pattern)).first->second;
}

}  // namespace

std::string draw_matching(Draws& draws, std::string_view pattern) {
  const PatternNode& tree = tree_of(pattern);
  const OpenSpan span(draws, SpanKind::value, tree.label);
  std::string text;
  add_match(draws, tree, text);
  return text;
}

// A test may well write to it, so it cannot lead out of the folder that it is appended to.
std::string draw_path(Draws& draws) {
  constexpr std::string_view name =
      R"((?:[a-zA-Z0-9_\xe9\x{65e5} -]{1,12}|\.[a-z]{1,8})(?:\.[a-z]{1,3}){0,2})";
  static const std::string pattern = [&] {
    const OwnWork own;
    return std::string(name).append("(?:/").append(name).append("){0,4}");
  }();
  return draw_matching(draws, pattern);
}

}  // namespace assay::detail
