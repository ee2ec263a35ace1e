#include "assay/snapshot/replacement.hpp"

#include <algorithm>

#include "assay/base/format.hpp"
#include "characters.hpp"

namespace assay::detail {

ReplacementText::ReplacementText(std::string_view text, std::size_t groups) : text_(text) {
  for (std::size_t at = 0; (at = text_.find('$', at)) != std::string::npos; at += 2) {
    const char next = text_[at + 1];
    if (next == '$' || next == '#') continue;
    if (next < '1' || next > '9') {
      throw error("the replacement '{}' has a $ that is none of $1 to $9, $# and $$", text);
    }
    kept_groups_.push_back(static_cast<std::size_t>(next - '0'));
    if (kept_groups_.back() > groups) {
      throw error("the replacement '{}' has ${}, but there is no such group", text, next);
    }
  }
}

std::string ReplacementText::for_match(Pattern::Groups groups, Numbering& numbering) const {
  const auto hidden = [&] {
    std::string text;
    for (const char& byte : groups[0]) {
      const auto keeps = [&](std::size_t group) {
        const std::string_view kept = groups[group];
        return !kept.empty() && &byte >= kept.data() && &byte < kept.data() + kept.size();
      };
      if (std::ranges::none_of(kept_groups_, keeps)) text += byte;
    }
    return text;
  };
  std::string result;
  std::string label;
  for (std::size_t at = 0; at < text_.size(); ++at) {
    const char byte = text_[at];
    if (byte != '$' || text_[++at] == '$') {
      result += byte;
    } else if (text_[at] == '#') {
      auto& numbers = numbering[label];
      result += std::to_string(numbers.try_emplace(hidden(), numbers.size() + 1).first->second);
    } else {
      result += groups[static_cast<std::size_t>(text_[at] - '0')];
    }
    label = is_letter_or_digit(byte) || byte == '_' || byte == '-' ? label + byte : "";
  }
  return result;
}

std::string RedactionRule::apply(std::string_view text, Numbering& numbering) const {
  return pattern_.replace_by(
      text, [&](Pattern::Groups groups) { return replacement_.for_match(groups, numbering); });
}

}  // namespace assay::detail
