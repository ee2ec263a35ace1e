// The passes that delete an item which other draws depend on, and mend those in the same attempt.
#include <algorithm>
#include <map>
#include <set>

#include "passes.hpp"

namespace assay::detail {
namespace {

constexpr std::uint64_t minus_one = ~std::uint64_t{0};

bool could_be_index(const TraceToken& token, const List& list) {
  return (token.kind == DrawKind::number || token.kind == DrawKind::pick) && token.value != 0 &&
         number_of(token) <= list.items.size();
}

/// The draws that could be indexes, by the part that they play: their kind, and whether they are
/// first in their items. Each one outside the list is a group of its own.
std::vector<std::vector<std::size_t>> index_groups(const Outline& outline, const List& list) {
  std::vector<std::vector<std::size_t>> groups;
  for (const std::size_t at : outline.draws) {
    const bool is_outside = !list.whole().holds(at) && at != list.count;
    if (is_outside && could_be_index(outline.tokens[at], list)) groups.push_back({at});
  }
  std::map<std::pair<DrawKind, bool>, std::vector<std::size_t>> roles;
  for (const Part& item : list.items) {
    const auto draws = outline.draws_of(item);
    for (const std::size_t at : draws) {
      const TraceToken& token = outline.tokens[at];
      if (could_be_index(token, list)) roles[{token.kind, at == draws.front()}].push_back(at);
    }
  }
  for (auto& [role, draws] : roles) groups.push_back(std::move(draws));
  return groups;
}

/// Deletes `item`, and lowers each of `indexes` from some value up.
bool renumber_without(Shrinker& shrinker, const Outline& outline, const List& list,
                      std::size_t item, const std::vector<std::size_t>& indexes) {
  std::set<std::uint64_t> thresholds;
  for (const std::size_t at : indexes) {
    if (thresholds.size() < 4) thresholds.insert(number_of(outline.tokens[at]));
  }
  return std::ranges::any_of(thresholds, [&](std::uint64_t threshold) {
    Edit edit(outline);
    for (const std::size_t at : indexes) {
      if (number_of(outline.tokens[at]) >= threshold) edit.add(at, minus_one);
    }
    return shrinker.improves(edit.remove_items(list, item, 1));
  });
}

}  // namespace

// With an item gone, what referred to a later one by its place must refer one lower.
void delete_and_renumber(Shrinker& shrinker, const Outline& outline, const List& list) {
  if (outline.spare(list) == 0) return;
  for (const auto& indexes : index_groups(outline, list)) {
    for (std::size_t item = 0; item < list.items.size(); ++item) {
      if (renumber_without(shrinker, outline, list, item, indexes)) return;
    }
  }
}

// For a total that must stay: the item's amount goes to a like one nearby.
void delete_and_carry(Shrinker& shrinker, const Outline& outline, const List& list) {
  for (std::size_t item = 0; item < list.items.size() && outline.spare(list) > 0; ++item) {
    const auto own = outline.draws_of(list.items[item]);
    if (own.empty() || outline.tokens[own.back()].kind != DrawKind::number) continue;
    const std::uint64_t amount = number_of(outline.tokens[own.back()]);
    const std::size_t first = item - std::min<std::size_t>(item, 2);
    const Part near = list.part(first, std::min(item + 3, list.items.size()) - first);
    for (const std::size_t at : outline.draws_of(near)) {
      if (list.items[item].holds(at) || !outline.alike(at, own.back())) continue;
      if (shrinker.improves(Edit(outline).add(at, amount).remove_items(list, item, 1))) return;
    }
  }
}

}  // namespace assay::detail
