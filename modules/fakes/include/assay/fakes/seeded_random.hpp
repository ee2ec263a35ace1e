// Randomness that a failure's seed brings back. Each generator is for one thread at a time.
#pragma once

#include <cstdint>
#include <iterator>
#include <limits>

#include "assay/base/error.hpp"
#include "assay/trial/context.hpp"

namespace assay {

/// A standard random bit generator (SplitMix64). A seed gives the same numbers, from all of these
/// members, with every compiler and library; std::shuffle and the standard distributions do not.
class SeededRandom {
 public:
  using result_type = std::uint64_t;

  /// With the test's seed, which a failing test prints.
  SeededRandom() : state_(assay::seed()) {}
  explicit SeededRandom(std::uint64_t seed) : state_(seed) {}

  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return std::numeric_limits<result_type>::max(); }
  result_type operator()();

  /// From 0 up to, but not including, `bound`, each equally likely. Throws Error for 0.
  std::uint64_t below(std::uint64_t bound);

  template <std::random_access_iterator Iterator>
  void shuffle(Iterator first, Iterator last) {
    for (auto count = last - first; count > 1; --count) {
      const auto chosen = static_cast<decltype(count)>(below(static_cast<std::uint64_t>(count)));
      if (chosen != count - 1) std::ranges::iter_swap(first + chosen, first + (count - 1));
    }
  }
  template <class Range>
  void shuffle(Range&& items) {
    shuffle(std::ranges::begin(items), std::ranges::end(items));
  }

  bool operator==(const SeededRandom&) const = default;

 private:
  std::uint64_t state_;
};

}  // namespace assay
