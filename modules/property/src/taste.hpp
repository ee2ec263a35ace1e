// Which values are worth trying. Bugs gather at small numbers, at bounds and round numbers, and
// where two values are equal or adjacent, and uniform draws reach none of those. Each case also has
// a mood, which favours some of these and turns some alternatives off, since many a bug needs a
// long run of one thing. None of this is stored: it may change freely.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "assay/property/draws.hpp"
#include "dice.hpp"

namespace assay::detail {

class Taste {
 public:
  static constexpr std::uint64_t max_size = 100;

  /// Starts a case. Values grow with `size`, up to `max_size`.
  void start(std::uint64_t seed, std::uint64_t size);

  /// A position in `range`, from its lowest.
  std::uint64_t position(const Range& range);
  std::uint64_t choice(DrawKind kind, std::uint64_t bound);
  std::uint64_t length(std::uint64_t most);
  double real(const RealRange& range);
  /// `draws` is the end of a tape: its slack may be written too.
  void fill(DrawKind kind, std::uint64_t bound, std::span<std::uint64_t> draws);

  Dice& dice() { return dice_; }
  std::uint64_t size() const { return size_; }

 private:
  std::uint64_t favoured_position(const Range& range, std::uint64_t roll, std::uint64_t word) const;
  std::uint64_t among_enabled(std::uint64_t enabled, std::uint64_t bound);
  double favoured_real(const RealRange& range, std::uint64_t roll);
  void fill_characters(std::span<std::uint64_t> draws);
  void add_wide_characters(std::span<std::uint64_t> draws);
  void add_fragments(std::span<std::uint64_t> draws);
  void add_padding(std::span<std::uint64_t> draws);
  /// Repeats a few of what `one` gives.
  template <class One>
  void fill_with_few(std::span<std::uint64_t> draws, const One& one);

  Dice dice_;
  std::uint64_t size_ = 0;
  std::size_t mood_ = 0;
  // In some cases, integers lean to one sign.
  std::uint64_t fixed_bits_ = 0;
  std::uint64_t lean_ = 0;
  std::uint64_t enabled_ = 0;  ///< A bit for each alternative.
  // The latest values, which later ones may equal or lie next to.
  std::array<std::uint64_t, 16> integers_ = {};
  std::size_t integer_count_ = 0;
  std::array<double, 4> reals_ = {};
  std::size_t real_count_ = 0;
};

}  // namespace assay::detail
