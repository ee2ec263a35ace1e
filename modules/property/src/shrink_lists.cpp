// The passes that work on the items of lists, strings, maps and command histories.
#include <algorithm>
#include <bit>
#include <map>
#include <set>

#include "assay/base/encoding.hpp"
#include "codes.hpp"
#include "shrinker.hpp"

namespace assay::detail {
namespace {

using List = Outline::List;

/// From this length on, a list is worth rewriting whole rather than item by item.
constexpr std::size_t long_list = 16;

Part items_part(const List& list, std::size_t first, std::size_t count) {
  return {list.items[first].begin, list.items[first + count - 1].end};
}

/// Deletes runs of `count` items from the list at `index`, last first.
void delete_chunks(Shrinker& shrinker, std::size_t index, std::size_t count) {
  int tries = 0;
  for (std::size_t end = ~std::size_t{0};; end -= count) {
    const auto outline = shrinker.best();
    if (index >= outline->lists.size()) return;
    const List& list = outline->lists[index];
    end = std::min(end, list.items.size());
    if (end < count || count > outline->spare(list)) return;
    const bool as_the_last =
        end + count <= list.items.size() &&
        outline->equal(items_part(list, end - count, count), items_part(list, end, count));
    if (as_the_last) continue;
    // Each success here may gain little. The passes that rewrite a long list get their turn first.
    if (list.items.size() > 200 && ++tries > 16) return;
    shrinker.consider(Edit(*outline).remove_items(list, end - count, count));
  }
}

void zero_chunk(Shrinker& shrinker, std::size_t index, std::size_t first, std::size_t count) {
  const auto outline = shrinker.best();
  if (count < 2 || index >= outline->lists.size()) return;
  const List& list = outline->lists[index];
  if (first + count > list.items.size()) return;
  const Part part = items_part(list, first, count);
  if (outline->is_zero(part) || shrinker.consider(Edit(*outline).zero(part))) return;
  zero_chunk(shrinker, index, first, count / 2);
  zero_chunk(shrinker, index, first + count / 2, count - count / 2);
}

bool could_be_index(const TraceToken& token) {
  return (token.kind == DrawKind::number || token.kind == DrawKind::pick) && token.value != 0;
}

/// With `item` gone, what referred to a later one by its place must refer one lower.
bool delete_and_renumber(Shrinker& shrinker, const Outline& outline, const List& list,
                         std::size_t item) {
  // Draws that play one part: of one kind, and first in their items or not.
  std::map<std::pair<DrawKind, bool>, std::vector<std::size_t>> roles;
  for (std::size_t other = 0; other < list.items.size(); ++other) {
    if (other == item) continue;
    const std::vector<std::size_t> draws = outline.draws_of(list.items[other]);
    for (const std::size_t at : draws) {
      const TraceToken& token = outline.tokens[at];
      if (could_be_index(token)) roles[{token.kind, at == draws.front()}].push_back(at);
    }
  }
  for (const auto& [role, draws] : roles) {
    std::set<std::uint64_t> thresholds;
    for (const std::size_t at : draws) {
      const std::uint64_t number = number_of(outline.tokens[at]);
      if (number <= list.items.size() && thresholds.size() < 4) thresholds.insert(number);
    }
    for (const std::uint64_t threshold : thresholds) {
      Edit edit(outline);
      for (const std::size_t at : draws) {
        const std::uint64_t number = number_of(outline.tokens[at]);
        if (number >= threshold && number <= list.items.size()) edit.add(at, ~std::uint64_t{0});
      }
      if (shrinker.consider(edit.remove_items(list, item, 1))) return true;
    }
  }
  return false;
}

/// The same, for an index or a size that is kept outside the list.
bool delete_and_lower_outside(Shrinker& shrinker, const Outline& outline, const List& list,
                              std::size_t item) {
  const Part all = items_part(list, 0, list.items.size());
  for (const std::size_t at : outline.draws) {
    const TraceToken& token = outline.tokens[at];
    if (all.holds(at) || at == list.count || !could_be_index(token) ||
        number_of(token) > list.items.size()) {
      continue;
    }
    if (shrinker.consider(Edit(outline).add(at, ~std::uint64_t{0}).remove_items(list, item, 1))) {
      return true;
    }
  }
  return false;
}

/// Adds the amount in `item` to a like one nearby, for a total that must stay. So too "aa"
/// becomes "b", for strings that must differ.
bool delete_and_carry(Shrinker& shrinker, const Outline& outline, const List& list,
                      std::size_t item) {
  const std::vector<std::size_t> own = outline.draws_of(list.items[item]);
  if (own.empty()) return false;
  const TraceToken& amount = outline.tokens[own.back()];
  const std::uint64_t carried = amount.kind == DrawKind::number ? number_of(amount) : 1;
  if (carried == 0 || (amount.kind != DrawKind::number && list.items.size() > 2)) return false;
  const std::size_t first = item - std::min<std::size_t>(item, 2);
  const Part near = items_part(list, first, std::min(item + 3, list.items.size()) - first);
  for (const std::size_t at : outline.draws_of(near)) {
    if (list.items[item].holds(at) || !outline.alike(at, own.back())) continue;
    if (shrinker.consider(Edit(outline).add(at, carried).remove_items(list, item, 1))) {
      return true;
    }
  }
  return false;
}

/// The character at `lead`, and maybe its equals, as a letter for each byte: "a"s, and then `last`.
Edit spelt_out(const Outline& outline, std::size_t lead, bool everywhere, std::uint64_t last) {
  const std::uint64_t wide = outline.tokens[lead].value;
  const unsigned width = utf8_width(decode_character(wide));
  Trace letters;
  for (unsigned made = 1; made <= width; ++made) {
    std::ranges::copy(outline.tokens_of({lead - 1, lead + 2}), std::back_inserter(letters));
    letters[letters.size() - 2].value = made == width ? last : 0;
  }
  // From the end, so that the places still to come keep their meaning.
  Edit edit(outline);
  for (auto list = outline.lists.rbegin(); list != outline.lists.rend(); ++list) {
    for (auto item = list->items.rbegin(); item != list->items.rend() && list->count; ++item) {
      const std::size_t at = item->begin + 1;
      if (item->size() != 3 || !outline.alike(at, lead) || outline.tokens[at].value != wide)
        continue;
      if (everywhere || at == lead) edit.add(*list->count, width - 1).replace(*item, letters);
    }
  }
  return edit;
}

}  // namespace

void delete_items(Shrinker& shrinker) {
  for (std::size_t index = 0; index < shrinker.best()->lists.size(); ++index) {
    const auto outline = shrinker.best();
    const std::size_t spare = outline->spare(outline->lists[index]);
    if (spare == 0) continue;
    delete_chunks(shrinker, index, spare);
    for (std::size_t count = std::bit_floor(spare); count > 0; count /= 2) {
      delete_chunks(shrinker, index, count);
    }
  }
}

void zero_items(Shrinker& shrinker) {
  for (std::size_t index = 0; index < shrinker.best()->lists.size(); ++index) {
    zero_chunk(shrinker, index, 0, shrinker.best()->lists[index].items.size());
  }
}

// Where the items count only as a total, a few copies of the greatest do as well.
void repeat_one_item(Shrinker& shrinker) {
  shrinker.for_each(list_count, [&](const Outline& outline, std::size_t index) {
    const List& list = outline.lists[index];
    const std::size_t size = list.items.size();
    if (size < long_list) return;
    const Part greatest = std::ranges::max(
        list.items, {}, [&](const Part& item) { return complexity(outline.tokens_of(item)); });
    const auto works = [&](std::uint64_t copies) {
      const std::size_t count = std::max(copies, size - outline.spare(list));
      Trace items;
      for (std::size_t made = 0; made < count; ++made) {
        for (TraceToken token : outline.tokens_of(greatest)) {
          if (token.is_draw() && made + copies < count) token.value = 0;
          items.push_back(token);
        }
      }
      Edit edit(outline);
      if (list.count) edit.set_number(*list.count, count);
      return shrinker.consider(edit.replace(items_part(list, 0, size), items));
    };
    if (works(size - 1)) find_least(size - 1, works);
  });
}

// Where the items need only differ, or rise, the simplest values in order do.
void count_up_items(Shrinker& shrinker) {
  shrinker.for_each(list_count, [&](const Outline& outline, std::size_t index) {
    const List& list = outline.lists[index];
    if (list.items.size() < long_list || outline.is_zero(items_part(list, 0, list.items.size())))
      return;
    for (const bool rising : {false, true}) {
      Edit edit(outline);
      for (std::size_t item = 0; item < list.items.size(); ++item) {
        const std::vector<std::size_t> draws = outline.draws_of(list.items[item]);
        if (draws.empty() || outline.tokens[draws[0]].kind != DrawKind::number) return;
        const std::uint64_t origin = outline.tokens[draws[0]].range.origin;
        rising ? edit.set_number(draws[0], origin + item) : edit.set(draws[0], item);
      }
      if (shrinker.consider(edit)) return;
    }
  });
}

// Where only the number of bytes matters, letters do as well as a wide character.
void spell_out_characters(Shrinker& shrinker) {
  shrinker.for_each(draw_count, [&](const Outline& outline, std::size_t index) {
    const std::size_t at = outline.draws[index];
    if (!is_wide_character(outline.tokens[at])) return;
    for (const bool everywhere : {true, false}) {
      for (const std::uint64_t last : {0U, 1U}) {
        if (shrinker.consider(spelt_out(outline, at, everywhere, last))) return;
      }
    }
  });
}

// Moving items to a later list of the same kind empties the earlier one, which can then go.
void move_items_on(Shrinker& shrinker) {
  shrinker.for_each(list_count, [&](const Outline& outline, std::size_t index) {
    const List& from = outline.lists[index];
    int targets = 0;
    for (std::size_t later = index + 1; later < outline.lists.size() && targets < 4; ++later) {
      const List& to = outline.lists[later];
      if (to.label != from.label || !to.count || *to.count < from.end) continue;
      ++targets;
      const TraceToken& length = outline.tokens[*to.count];
      const std::size_t most = std::min(outline.spare(from), length.range.bound - length.value);
      if (most == 0) continue;
      const std::size_t front = to.items.empty() ? to.end : to.items.front().begin;
      for (const std::size_t count : {most, std::size_t{1}}) {
        Edit edit(outline);
        edit.add(*from.count, 0 - count).add(*to.count, count);
        edit.swap(items_part(from, from.items.size() - count, count), {front, front});
        if (shrinker.consider(edit)) return;
      }
    }
  });
}

// Lists that must stay equal, or equally long, can only shrink together.
void delete_from_twin_lists(Shrinker& shrinker) {
  shrinker.for_each(list_count, [&](const Outline& outline, std::size_t index) {
    const List& list = outline.lists[index];
    const std::size_t size = list.items.size();
    if (outline.spare(list) == 0) return;
    std::vector<const List*> as_long;
    std::vector<const List*> equal;
    std::vector<std::vector<const List*>> groups;
    for (std::size_t later = index + 1; later < outline.lists.size(); ++later) {
      const List& other = outline.lists[later];
      if (other.items.size() != size || other.items[0].begin < list.end) continue;
      as_long.push_back(&other);
      if (outline.equal(items_part(list, 0, size), items_part(other, 0, size)))
        equal.push_back(&other);
      if (groups.size() < 2) groups.push_back({&other});
    }
    groups.insert(groups.begin(), {equal, as_long});

    for (std::size_t count = size; count > 0; count /= 2) {
      for (std::size_t first = 0; first + count <= size; first += count) {
        for (const auto& group : groups) {
          if (group.empty()) continue;
          Edit edit(outline);
          edit.remove_items(list, first, count);
          for (const List* twin : group) {
            twin->count == list.count ? edit.remove(items_part(*twin, first, count))
                                      : edit.remove_items(*twin, first, count);
          }
          if (shrinker.consider(edit)) return;
        }
      }
    }
  });
}

// For items that cancel out: an open and its close, a push and its pop.
void delete_item_pairs(Shrinker& shrinker) {
  shrinker.for_each(list_count, [&](const Outline& outline, std::size_t index) {
    const List& list = outline.lists[index];
    const std::size_t size = list.items.size();
    for (std::size_t gap = 1; gap < size && outline.spare(list) >= 2; ++gap) {
      for (std::size_t first = 0; first + gap < size; ++first) {
        if (first > 0 && outline.equal(list.items[first - 1], list.items[first]) &&
            outline.equal(list.items[first + gap - 1], list.items[first + gap])) {
          continue;
        }
        Edit edit(outline);
        edit.remove_items(list, first, 1).remove_items(list, first + gap, 1);
        if (shrinker.consider(edit)) return;
      }
    }
  });
}

void delete_and_adjust(Shrinker& shrinker) {
  shrinker.for_each(list_count, [&](const Outline& outline, std::size_t index) {
    const List& list = outline.lists[index];
    if (outline.spare(list) == 0 || list.items.size() > 200) return;
    for (auto* attempt : {delete_and_lower_outside, delete_and_renumber, delete_and_carry}) {
      for (std::size_t item = 0; item < list.items.size(); ++item) {
        if (attempt(shrinker, outline, list, item)) return;
      }
    }
  });
}

}  // namespace assay::detail
