// Random numbers that are the same with every compiler and standard library, which the standard's
// distributions are not.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <tuple>

#include "assay/base/compiler.hpp"

namespace assay::detail {

/// `word`, which is uniform, brought into 0 to `bound`. It uses the high bits.
ASSAY_DETAIL_ALWAYS_INLINE std::uint64_t scale_to(std::uint64_t word, std::uint64_t bound) {
  constexpr std::uint64_t half = 0xFFFFFFFFU;
  if (bound <= half) return (word >> 32U) * (bound + 1) >> 32U;
  if (bound == ~std::uint64_t{0}) return word;
  // The upper half of a 128-bit product.
  const std::uint64_t count = bound + 1;
  const std::uint64_t one =
      (word >> 32U) * (count & half) + ((word & half) * (count & half) >> 32U);
  const std::uint64_t other = (word & half) * (count >> 32U) + (one & half);
  return (word >> 32U) * (count >> 32U) + (one >> 32U) + (other >> 32U);
}

/// `yes` or `no` with no branch, for a `condition` that is random.
ASSAY_DETAIL_ALWAYS_INLINE std::uint64_t either(bool condition, std::uint64_t yes,
                                                std::uint64_t no) {
  return no ^ ((yes ^ no) & (0 - static_cast<std::uint64_t>(condition)));
}

/// One random word, spent on several decisions. Each small one takes the next of its low bits.
class Roll {
 public:
  explicit Roll(std::uint64_t word) : word_(word), unused_(word) {}

  /// From 0 to `count - 1`.
  template <std::size_t count>
  ASSAY_DETAIL_ALWAYS_INLINE std::size_t below() {
    static_assert(std::has_single_bit(count));
    const auto taken = static_cast<std::size_t>(unused_ % count);
    unused_ /= count;
    return taken;
  }
  template <std::size_t count>
  ASSAY_DETAIL_ALWAYS_INLINE bool one_in() {
    return below<count>() == 0;
  }
  template <class Array>
  ASSAY_DETAIL_ALWAYS_INLINE auto among(const Array& items) {
    return items[below<std::tuple_size_v<Array>>()];
  }

  /// It goes by the high bits, so it is no new decision when it is called again.
  ASSAY_DETAIL_ALWAYS_INLINE std::uint64_t up_to(std::uint64_t bound) const {
    return scale_to(word_, bound);
  }
  std::uint64_t word() const { return word_; }

 private:
  std::uint64_t word_;
  std::uint64_t unused_;
};

/// For one small decision at a time, at a third of the cost of an Rng: the high bits of a linear
/// congruential sequence.
class QuickRng {
 public:
  /// `seed` must be random itself.
  explicit QuickRng(std::uint64_t seed = 0) : state_(seed) {}

  template <std::size_t count>
  ASSAY_DETAIL_ALWAYS_INLINE std::size_t below() {
    static_assert(std::has_single_bit(count) && count > 1);
    state_ = state_ * 0xD1342543DE82EF95U + 1;
    return static_cast<std::size_t>(state_ >> (64 - std::countr_zero(count)));
  }

 private:
  std::uint64_t state_;
};

/// SplitMix64, whose streams from consecutive seeds are unrelated.
class Rng {
 public:
  explicit Rng(std::uint64_t seed = 0) : state_(seed) {}

  ASSAY_DETAIL_ALWAYS_INLINE std::uint64_t word() {
    std::uint64_t mixed = state_ += 0x9E3779B97F4A7C15U;
    mixed = (mixed ^ (mixed >> 30U)) * 0xBF58476D1CE4E5B9U;
    mixed = (mixed ^ (mixed >> 27U)) * 0x94D049BB133111EBU;
    return mixed ^ (mixed >> 31U);
  }

  ASSAY_DETAIL_ALWAYS_INLINE Roll roll() { return Roll(word()); }
  ASSAY_DETAIL_ALWAYS_INLINE std::uint64_t up_to(std::uint64_t bound) {
    return scale_to(word(), bound);
  }
  ASSAY_DETAIL_ALWAYS_INLINE bool one_in(std::uint64_t count) { return up_to(count - 1) == 0; }
  /// A place among `count`, which is not 0.
  std::size_t index(std::size_t count) { return static_cast<std::size_t>(up_to(count - 1)); }

  template <class Items>
  auto among(const Items& items) {
    return items[index(items.size())];
  }

 private:
  std::uint64_t state_;
};

}  // namespace assay::detail
