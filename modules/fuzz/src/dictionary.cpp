#include "dictionary.hpp"

#include "assay/base/text.hpp"

namespace assay::detail {

bool Dictionary::is_new(Section section, std::uint64_t hash) {
  const std::uint64_t mixed = Rng(4 * hash + section + (hash >> 62U)).word();
  std::uint64_t& word = seen_[static_cast<std::size_t>(mixed % seen_.size())];
  const std::uint64_t bit = std::uint64_t{1} << (mixed >> 58U);
  return (std::exchange(word, word | bit) & bit) == 0;
}

void Dictionary::add(Section section, std::uint64_t number) {
  if (is_new(section, number)) sections_[section].add({number, 0});
}

void Dictionary::add_word(std::string_view word) {
  auto& section = sections_[words];
  if (word.size() < 2 || section.room() == 0 || !is_new(words, stable_hash(word))) return;
  section.add({word.copy(texts_[section.size()].data(), Probe::longest_text), 0});
}

std::optional<std::size_t> Dictionary::pick_index(Section section, Rng& rng) {
  if (sections_[section].empty()) return std::nullopt;
  const std::size_t index = rng.index(sections_[section].size());
  const std::uint8_t crashes = sections_[section][index].crashes;
  if (crashes > 0 && !rng.one_in(std::uint64_t{1} << crashes)) return std::nullopt;
  picked_.add({section, index});
  return index;
}

std::optional<std::uint64_t> Dictionary::pick(Section section, Rng& rng) {
  const std::optional<std::size_t> index = pick_index(section, rng);
  return index ? std::optional(sections_[section][*index].number) : std::nullopt;
}

std::string_view Dictionary::pick_word(Rng& rng) {
  const std::optional<std::size_t> index = pick_index(words, rng);
  if (!index) return {};
  return {texts_[*index].data(), static_cast<std::size_t>(sections_[words][*index].number)};
}

void Dictionary::blame() {
  for (const auto& [section, index] : picked_.all()) {
    std::uint8_t& crashes = sections_[section][index].crashes;
    if (crashes < 16) ++crashes;
  }
  picked_.clear();
}

}  // namespace assay::detail
