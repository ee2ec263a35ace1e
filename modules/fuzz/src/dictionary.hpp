// What the code compares its input with. All zeros is an empty one, and it holds no pointer.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "assay/fuzz/probe.hpp"
#include "dice.hpp"
#include "fixed_list.hpp"

namespace assay::detail {

class Dictionary {
 public:
  enum Shelf : std::uint8_t { bytes, integers, reals, words };

  void add(Shelf shelf, std::uint64_t number);
  void add_word(std::string_view word);
  std::optional<std::uint64_t> pick(Shelf shelf, Dice& dice);
  /// Empty when there is none.
  std::string_view pick_word(Dice& dice);

  void start_case() { picked_.clear(); }
  /// The case has ended its process, which is slow. What was picked for it is picked less often.
  void blame();

 private:
  static constexpr std::size_t shelf_size = 1024;

  struct Item {
    std::uint64_t number;  ///< For a word, its size.
    std::uint8_t strikes;
  };
  struct Picked {
    Shelf shelf;
    std::size_t index;
  };

  /// Also notes that it has been seen.
  bool is_new(Shelf shelf, std::uint64_t hash);
  std::optional<std::size_t> pick_index(Shelf shelf, Dice& dice);

  FixedList<Picked, 8> picked_;
  std::array<FixedList<Item, shelf_size>, 4> shelves_;
  std::array<std::array<char, Probe::longest_text>, shelf_size> texts_;
  std::array<std::uint64_t, 4096> seen_;
};

}  // namespace assay::detail
