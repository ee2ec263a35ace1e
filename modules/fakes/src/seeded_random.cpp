#include "assay/fakes/in_memory.hpp"

namespace assay {

SeededRandom::result_type SeededRandom::operator()() {
  std::uint64_t bits = state_ += 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

std::uint64_t SeededRandom::below(std::uint64_t bound) {
  if (bound == 0) throw Error("SeededRandom::below: no number is below 0; pass at least 1");
  // The lowest 2^64 % bound numbers would make the small remainders likelier.
  const std::uint64_t uneven = (0 - bound) % bound;
  for (;;) {
    if (const std::uint64_t bits = (*this)(); bits >= uneven) return bits % bound;
  }
}

}  // namespace assay
