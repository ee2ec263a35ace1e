// Random changes to a Sample: of one value, of a stretch of a string or list, or of a whole part.
// None needs to be valid, since a Player makes it so.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "distribution.hpp"
#include "sample.hpp"

namespace assay::detail {

/// What a search has learnt that is worth putting into a case. By itself, nothing.
class Hints {
 public:
  virtual ~Hints() = default;

  /// Another good case, or one with no nodes.
  virtual SampleView other_sample(Rng& /*rng*/) { return {}; }
  /// What the code compares its input with. A word may be empty.
  virtual std::string_view word(Rng& /*rng*/) { return {}; }
  virtual std::optional<Cell> byte(Rng& /*rng*/) { return {}; }
  virtual std::optional<Cell> integer(Rng& /*rng*/) { return {}; }
  virtual std::optional<Cell> real(Rng& /*rng*/) { return {}; }
};

class Mutator {
 public:
  /// Borrows `hints`. A sample is not made to grow past `most_values`.
  Mutator(std::uint64_t seed, Hints& hints, std::size_t most_values);

  /// Makes one change or a few.
  void mutate(Sample& sample);
  /// For a cell of `node` that has none yet.
  Cell fresh_cell(const Node& node);

 private:
  struct Stretch {
    std::size_t at;
    std::size_t size;
    std::size_t end() const { return at + size; }
  };

  std::size_t pick_node(const Sample& sample);
  /// From 1 to `most`, and mostly small.
  std::size_t some_count(std::size_t most);
  /// From 0 to `size`, and often its end, where a parser has stopped.
  std::size_t some_gap(std::size_t size);
  Stretch some_stretch(std::size_t size);
  /// How often a stretch of `size` is to be repeated, where there is `room` for so many more.
  std::size_t some_repeats(std::size_t size, std::size_t room);

  Cell changed_cell(const Sample& sample, const Node& node, Cell cell);
  Cell changed_integer(const Sample& sample, const Node& node, Cell cell);
  double changed_real(const Sample& sample, const Node& node, double value);
  Cell some_integer(std::size_t length);

  void change_row(Sample& sample, std::size_t node);
  void change_text(Sample& sample, std::size_t node);
  /// Puts `spare_` into a row, over what is there or between.
  void put_spare(Sample& sample, std::size_t node);
  void repeat_in_row(Sample& sample, std::size_t node, Stretch stretch, std::size_t times);
  std::span<const Cell> other_row(const Node& like);

  std::size_t room_for_nodes(const Sample& sample) const;
  void change_span(Sample& sample, std::size_t node);
  void replace_span(Sample& sample, std::size_t node);
  /// A span of `from` that the generator of `like` has made, or 0.
  std::size_t find_alike(SampleView from, const Node& like, std::size_t begin, std::size_t end);

  Rng rng_;
  Distribution distribution_;
  Hints& hints_;
  std::size_t most_values_;
  std::vector<Cell> spare_;
  std::vector<std::size_t> children_;
  Sample copy_;
};

}  // namespace assay::detail
