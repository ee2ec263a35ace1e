// The passes that delete and move the items of lists, strings, maps and command histories.
#include <algorithm>
#include <bit>

#include "assay/base/encoding.hpp"
#include "codes.hpp"
#include "passes.hpp"

namespace assay::detail {
namespace {

/// Deletes runs of `count` items from the list at `index`, last first.
void delete_chunks(Shrinker& shrinker, std::size_t index, std::size_t count) {
  int tries = 0;
  for (std::size_t end = ~std::size_t{0};; end -= count) {
    const auto outline = shrinker.best();
    if (index >= outline->lists.size()) return;
    const List& list = outline->lists[index];
    end = std::min(end, list.items.size());
    if (end < count || count > outline->spare(list)) return;
    const bool as_the_last = end + count <= list.items.size() &&
                             outline->equal(list.part(end - count, count), list.part(end, count));
    if (as_the_last) continue;
    // Smaller chunks must get their tries too before the turn is over.
    if (list.items.size() > 200 && ++tries > 6) return;
    if (shrinker.improves(Edit(*outline).remove_items(list, end - count, count))) tries = 0;
  }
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
      const bool is_equal =
          item->size() == 3 && outline.alike(at, lead) && outline.tokens[at].value == wide;
      if (is_equal && (everywhere || at == lead)) {
        edit.add(*list->count, width - 1).replace(*item, letters);
      }
    }
  }
  return edit;
}

/// The groups of later lists that may have to keep the length of `list`: its equals, all that are
/// as long, and the first two of those by themselves.
std::vector<std::vector<const List*>> twins_of(const Outline& outline, const List& list) {
  std::vector<std::vector<const List*>> groups(2);
  for (const List& other : outline.lists) {
    if (other.items.size() != list.items.size() || other.items[0].begin < list.end) continue;
    if (outline.equal(list.whole(), other.whole())) groups[0].push_back(&other);
    groups[1].push_back(&other);
    if (groups.size() < 4) groups.push_back({&other});
  }
  std::erase(groups, std::vector<const List*>());
  return groups;
}

}  // namespace

void delete_items(Shrinker& shrinker, const Outline& outline, const List& list) {
  const std::size_t spare = outline.spare(list);
  if (spare == 0) return;
  const auto index = static_cast<std::size_t>(&list - outline.lists.data());
  delete_chunks(shrinker, index, spare);
  for (std::size_t count = std::bit_floor(spare); count > 0; count /= 2) {
    delete_chunks(shrinker, index, count);
  }
}

// For items that cancel out, as a push and its pop do, or that match, as in a text and a pattern.
void delete_item_pairs(Shrinker& shrinker, const Outline& outline, const List& list) {
  const std::size_t size = list.items.size();
  for (std::size_t gap = 1; gap < size && outline.spare(list) >= 2; ++gap) {
    for (std::size_t first = 0; first + gap < size; ++first) {
      Edit edit(outline);
      edit.remove_items(list, first, 1).remove_items(list, first + gap, 1);
      if (shrinker.improves(edit)) return;
    }
  }
  if (outline.spare(list) == 0) return;
  for (const List& other : outline.lists) {
    if (outline.spare(other) == 0 || other.items[0].begin < list.end) continue;
    for (std::size_t pair = 0; pair < size * other.items.size(); ++pair) {
      Edit edit(outline);
      edit.remove_items(list, pair % size, 1).remove_items(other, pair / size, 1);
      if (shrinker.improves(edit)) return;
    }
  }
}

// Lists that must stay equal, or equally long, can only shrink together.
void delete_from_twin_lists(Shrinker& shrinker, const Outline& outline, const List& list) {
  if (outline.spare(list) == 0) return;
  const std::size_t size = list.items.size();
  for (const auto& group : twins_of(outline, list)) {
    for (std::size_t count = size; count > 0; count /= 2) {
      for (std::size_t first = 0; first + count <= size; first += count) {
        Edit edit(outline);
        edit.remove_items(list, first, count);
        for (const List* twin : group) edit.remove_items(*twin, first, count);
        if (shrinker.improves(edit)) return;
      }
    }
  }
}

// Moving items to a later list of the same kind empties the earlier one, which can then go.
void move_items_on(Shrinker& shrinker, const Outline& outline, const List& from) {
  if (outline.spare(from) == 0) return;
  int targets = 0;
  for (const List& to : outline.lists) {
    if (to.label != from.label || !to.count || *to.count < from.end) continue;
    if (++targets > 4) return;
    const TraceToken& length = outline.tokens[*to.count];
    const auto most = static_cast<std::size_t>(
        std::min<std::uint64_t>(outline.spare(from), length.range.bound - length.value));
    if (most == 0) continue;
    const std::size_t front = to.items.empty() ? to.end : to.items.front().begin;
    for (const std::size_t count : {most, std::size_t{1}}) {
      Edit edit(outline);
      edit.add(*from.count, 0 - count).add(*to.count, count);
      edit.swap(from.part(from.items.size() - count, count), {front, front});
      if (shrinker.improves(edit)) return;
    }
  }
}

// Where only the number of bytes matters, letters do as well as a wide character.
void spell_out_character(Shrinker& shrinker, const Outline& outline, std::size_t at) {
  if (!is_wide_character(outline.tokens[at])) return;
  for (const bool everywhere : {true, false}) {
    for (const std::uint64_t last : {0U, 1U}) {
      if (shrinker.improves(spelt_out(outline, at, everywhere, last))) return;
    }
  }
}

}  // namespace assay::detail
