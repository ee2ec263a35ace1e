// What stands for redacted text, in snapshots, JSON and transcripts alike.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "assay/base/pattern.hpp"

namespace assay::detail {

/// For each label, such as the "ID" of "[ID$#]": the number of each text that it has hidden.
using Numbering = std::map<std::string, std::map<std::string, std::size_t>>;

/// Text in which `$1` is a group, `$#` a number and `$$` a dollar sign.
class ReplacementText {
 public:
  /// Throws Error for any other `$`, and for a group beyond `groups`.
  ReplacementText(std::string_view text, std::size_t groups);

  /// The number is that of the match less the groups that are kept.
  std::string for_match(Pattern::Groups groups, Numbering& numbering) const;

 private:
  std::string text_;
  std::vector<std::size_t> kept_groups_;
};

class RedactionRule {
 public:
  /// Throws Error if either is malformed.
  RedactionRule(std::string_view pattern, std::string_view replacement)
      : pattern_(pattern), replacement_(replacement, pattern_.group_count()) {}

  std::string apply(std::string_view text, Numbering& numbering) const;

 private:
  Pattern pattern_;
  ReplacementText replacement_;
};

}  // namespace assay::detail
