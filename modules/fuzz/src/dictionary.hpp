// What the code compares its input with. All zeros is an empty one, and it holds no pointer.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "assay/fuzz/probe.hpp"
#include "fixed_list.hpp"
#include "rng.hpp"

namespace assay::detail {

class Dictionary {
 public:
  enum Section : std::uint8_t { bytes, integers, reals, words };

  void add(Section section, std::uint64_t number);
  void add_word(std::string_view word);
  std::optional<std::uint64_t> pick(Section section, Rng& rng);
  /// Empty when there is none.
  std::string_view pick_word(Rng& rng);

  void start_case() { picked_.clear(); }
  /// The case has ended its process, which is slow. What was picked for it is picked less often.
  void blame();

 private:
  static constexpr std::size_t section_size = 1024;

  struct Item {
    std::uint64_t number;  ///< For a word, its size.
    std::uint8_t crashes;
  };
  struct Picked {
    Section section;
    std::size_t index;
  };

  /// Also notes that it has been seen.
  bool is_new(Section section, std::uint64_t hash);
  std::optional<std::size_t> pick_index(Section section, Rng& rng);

  FixedList<Picked, 8> picked_;
  std::array<FixedList<Item, section_size>, 4> sections_;
  std::array<std::array<char, Probe::longest_text>, section_size> texts_;
  std::array<std::uint64_t, 4096> seen_;
};

}  // namespace assay::detail
