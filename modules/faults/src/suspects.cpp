#include "suspects.hpp"

#include <array>
#include <new>
#include <span>
#include <utility>

#include "assay/base/text.hpp"
#include "assay/system/stack_trace.hpp"

namespace assay::detail {

/// The new stacks of one run. Those that do not fit are still new to the next.
struct Suspects::Sightings {
  struct Sighting {
    std::uint64_t stack;
    std::size_t refused_before;
  };
  std::size_t count = 0;
  std::array<Sighting, 65536> items;
};

Suspects::Suspects() : memory_(sizeof(Sightings)), sightings_(*new(memory_.data()) Sightings) {}

void Suspects::add_caller(std::size_t refused_before) {
  std::array<char, 16384> trace;
  const std::uint64_t stack = stable_hash(os::take_stack_trace(trace));
  if (sightings_.count < sightings_.items.size() && stacks_.insert(stack).second) {
    sightings_.items[sightings_.count++] = {stack, refused_before};
  }
}

void Suspects::end_run(std::size_t budget) {
  for (const auto& seen : std::span(sightings_.items).first(std::exchange(sightings_.count, 0))) {
    stacks_.insert(seen.stack);
    all_.push_back({budget, seen.refused_before});
  }
}

}  // namespace assay::detail
