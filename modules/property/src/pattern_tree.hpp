// A regular expression as a tree that text can be made from. PCRE2 only matches, and shows no tree.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "assay/property/draws.hpp"

namespace assay::detail {

struct CodeRange {
  char32_t low;
  char32_t high;
};

struct PatternNode {
  enum class Kind { characters, sequence, alternatives, repeat };

  Kind kind = Kind::sequence;
  std::vector<PatternNode> parts = {};
  std::size_t least = 1;  ///< Of a repeat.
  std::size_t most = 1;   ///< `any_length` for no limit.
  /// The characters, simplest first. If there are very many, those past ASCII are in `wide`.
  std::string alphabet = {};
  std::vector<CodeRange> wide = {};
  Label label = 0;
};

/// Refuses the property for a pattern that is malformed, or that needs more than these kinds.
PatternNode parse_pattern(std::string_view pattern);

}  // namespace assay::detail
