// Which lines, or words, two texts have in common.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace assay::detail {

struct MatchedPair {
  std::size_t left;
  std::size_t right;
};

/// A longest common subsequence, in order. Its cost is quadratic at worst, so where the sides share
/// very many items it covers only their start.
std::vector<MatchedPair> match_items(const std::vector<std::string_view>& left,
                                     const std::vector<std::string_view>& right);

/// Whole lines, with their ends, that one text has where the other has others. Either may be empty.
struct ChangedBlock {
  std::string_view removed;
  std::string_view added;
};

/// The first changes, in order: at least `wanted` of them where there are so many. They point into
/// the texts.
std::vector<ChangedBlock> changed_blocks(std::string_view expected, std::string_view actual,
                                         std::size_t wanted);

/// Up to `count` lines from the start of `text`, each with its line end.
std::vector<std::string_view> first_lines(std::string_view text, std::size_t count);
/// How many bytes at their start are equal.
std::size_t common_prefix(std::string_view left, std::string_view right);

}  // namespace assay::detail
