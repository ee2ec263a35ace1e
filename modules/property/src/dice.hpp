// Random numbers that are the same with every compiler and standard library, which the standard's
// distributions are not.
#pragma once

#include <cstdint>

namespace assay::detail {

/// `word`, which is uniform, brought into 0 to `bound`. It uses the high bits.
inline std::uint64_t scale_to(std::uint64_t word, std::uint64_t bound) {
  __extension__ using Wide = unsigned __int128;
  return static_cast<std::uint64_t>((Wide{word} * bound + word) >> 64U);
}

/// SplitMix64, whose streams from consecutive seeds are unrelated.
class Dice {
 public:
  explicit Dice(std::uint64_t seed = 0) : state_(seed) {}

  std::uint64_t word() {
    std::uint64_t mixed = state_ += 0x9E3779B97F4A7C15U;
    mixed = (mixed ^ (mixed >> 30U)) * 0xBF58476D1CE4E5B9U;
    mixed = (mixed ^ (mixed >> 27U)) * 0x94D049BB133111EBU;
    return mixed ^ (mixed >> 31U);
  }

  std::uint64_t up_to(std::uint64_t bound) { return scale_to(word(), bound); }
  bool one_in(std::uint64_t count) { return up_to(count - 1) == 0; }

  template <class Items>
  auto among(const Items& items) {
    return items[up_to(items.size() - 1)];
  }

 private:
  std::uint64_t state_;
};

}  // namespace assay::detail
