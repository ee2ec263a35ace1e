#include "dictionary.hpp"

#include "assay/base/text.hpp"

namespace assay::detail {

bool Dictionary::is_new(Shelf shelf, std::uint64_t hash) {
  const std::uint64_t mixed = Dice(4 * hash + shelf + (hash >> 62U)).word();
  std::uint64_t& word = seen_[static_cast<std::size_t>(mixed % seen_.size())];
  const std::uint64_t bit = std::uint64_t{1} << (mixed >> 58U);
  return (std::exchange(word, word | bit) & bit) == 0;
}

void Dictionary::add(Shelf shelf, std::uint64_t number) {
  if (is_new(shelf, number)) shelves_[shelf].add({number, 0});
}

void Dictionary::add_word(std::string_view word) {
  auto& shelf = shelves_[words];
  if (word.size() < 2 || shelf.room() == 0 || !is_new(words, stable_hash(word))) return;
  shelf.add({word.copy(texts_[shelf.size()].data(), Probe::longest_text), 0});
}

std::optional<std::size_t> Dictionary::pick_index(Shelf shelf, Dice& dice) {
  if (shelves_[shelf].empty()) return std::nullopt;
  const std::size_t index = dice.index(shelves_[shelf].size());
  const std::uint8_t strikes = shelves_[shelf][index].strikes;
  if (strikes > 0 && !dice.one_in(std::uint64_t{1} << strikes)) return std::nullopt;
  picked_.add({shelf, index});
  return index;
}

std::optional<std::uint64_t> Dictionary::pick(Shelf shelf, Dice& dice) {
  const std::optional<std::size_t> index = pick_index(shelf, dice);
  return index ? std::optional(shelves_[shelf][*index].number) : std::nullopt;
}

std::string_view Dictionary::pick_word(Dice& dice) {
  const std::optional<std::size_t> index = pick_index(words, dice);
  if (!index) return {};
  return {texts_[*index].data(), static_cast<std::size_t>(shelves_[words][*index].number)};
}

void Dictionary::blame() {
  for (const auto& [shelf, index] : picked_.all()) {
    std::uint8_t& strikes = shelves_[shelf][index].strikes;
    if (strikes < 16) ++strikes;
  }
  picked_.clear();
}

}  // namespace assay::detail
