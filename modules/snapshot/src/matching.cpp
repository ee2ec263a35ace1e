#include "matching.hpp"

#include <algorithm>
#include <cstring>
#include <dtl/dtl.hpp>
#include <unordered_set>

namespace assay::detail {
namespace {

constexpr std::size_t most_matched_items = 600;
constexpr std::size_t narrowest_window = 1'000;
constexpr std::size_t widest_window = 64'000;
constexpr std::size_t compared_at_once = 4096;

/// The first items that the other side has too. The rest can match nothing, and would only slow the
/// search.
struct SharedItems {
  SharedItems(const std::vector<std::string_view>& own,
              const std::vector<std::string_view>& other) {
    const std::unordered_set<std::string_view> known(other.begin(), other.end());
    for (std::size_t i = 0; i < own.size() && items.size() < most_matched_items; ++i) {
      if (!known.contains(own[i])) continue;
      items.push_back(own[i]);
      places.push_back(i);
    }
  }
  std::vector<std::string_view> items;
  std::vector<std::size_t> places;
};

void drop_common_first_lines(std::string_view& left, std::string_view& right) {
  std::size_t size = common_prefix(left, right);
  if (size < left.size() || size < right.size()) size = left.substr(0, size).rfind('\n') + 1;
  left.remove_prefix(size);
  right.remove_prefix(size);
}

void drop_common_last_lines(std::string_view& left, std::string_view& right) {
  const std::size_t most = std::min(left.size(), right.size());
  std::size_t size = 0;
  for (const std::size_t step : {compared_at_once, std::size_t{1}}) {
    while (size + step <= most && left.substr(left.size() - size - step, step) ==
                                      right.substr(right.size() - size - step, step)) {
      size += step;
    }
  }
  const auto starts_line = [&](std::string_view text) {
    return size == text.size() || text[text.size() - size - 1] == '\n';
  };
  if (!starts_line(left) || !starts_line(right)) {
    const std::size_t end = left.find('\n', left.size() - size);
    size = end == std::string_view::npos ? 0 : left.size() - end - 1;
  }
  left.remove_suffix(size);
  right.remove_suffix(size);
}

/// Removes from `text`, and returns, what stands before `line`; removes `line` too.
std::string_view take_before(std::string_view& text, std::string_view line) {
  const std::string_view before(text.data(), static_cast<std::size_t>(line.data() - text.data()));
  text.remove_prefix(before.size() + line.size());
  return before;
}

}  // namespace

std::vector<MatchedPair> match_items(const std::vector<std::string_view>& left,
                                     const std::vector<std::string_view>& right) {
  const SharedItems from(left, right);
  const SharedItems to(right, left);
  std::vector<MatchedPair> pairs;
  if (from.items.empty()) return pairs;
  dtl::Diff<std::string_view> diff(from.items, to.items);
  diff.compose();
  std::size_t i = 0;
  std::size_t j = 0;
  for (const auto& [item, edit] : diff.getSes().getSequence()) {
    if (edit.type == dtl::SES_COMMON) pairs.push_back({from.places[i], to.places[j]});
    if (edit.type != dtl::SES_ADD) ++i;
    if (edit.type != dtl::SES_DELETE) ++j;
  }
  return pairs;
}

std::vector<ChangedBlock> changed_blocks(std::string_view expected, std::string_view actual,
                                         std::size_t wanted) {
  std::vector<ChangedBlock> blocks;
  drop_common_first_lines(expected, actual);
  drop_common_last_lines(expected, actual);
  std::size_t window = narrowest_window;
  while (blocks.size() < wanted && !(expected.empty() && actual.empty())) {
    const std::vector<std::string_view> left = first_lines(expected, window);
    const std::vector<std::string_view> right = first_lines(actual, window);
    std::vector<MatchedPair> pairs = match_items(left, right);
    const bool saw_all = left.size() < window && right.size() < window;
    if (pairs.empty() && (saw_all || window >= widest_window)) {
      blocks.push_back({expected, actual});
      break;
    }
    window = pairs.empty() ? window * 8 : narrowest_window;
    // Near the edge of what was searched, a pair may only be the best of a partial view.
    if (std::max(left.size(), right.size()) > most_matched_items) {
      pairs.resize((pairs.size() + 1) / 2);
    }
    for (const MatchedPair& pair : pairs) {
      const ChangedBlock block = {take_before(expected, left[pair.left]),
                                  take_before(actual, right[pair.right])};
      if (!block.removed.empty() || !block.added.empty()) blocks.push_back(block);
    }
    drop_common_first_lines(expected, actual);
  }
  return blocks;
}

std::vector<std::string_view> first_lines(std::string_view text, std::size_t count) {
  std::vector<std::string_view> found;
  while (!text.empty() && found.size() < count) {
    found.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
    text.remove_prefix(found.back().size());
  }
  return found;
}

std::size_t common_prefix(std::string_view left, std::string_view right) {
  const std::size_t most = std::min(left.size(), right.size());
  std::size_t size = 0;
  for (const std::size_t step : {compared_at_once, std::size_t{1}}) {
    while (size + step <= most && std::memcmp(&left[size], &right[size], step) == 0) size += step;
  }
  return size;
}

}  // namespace assay::detail
