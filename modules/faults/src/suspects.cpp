#include "suspects.hpp"

#include <array>
#include <new>
#include <span>
#include <utility>

#include "assay/base/text.hpp"
#include "assay/faults/meter.hpp"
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

bool Suspects::may_be_a_checks(std::string_view call) const {
  // A message is made after GoogleTest has allocated for it, and a printer is called by GoogleTest.
  return !knows_framework_code() || allocation_meter.has_spared ||
         (call == "operator new" && count_framework_frames() > outer_framework_frames_);
}

void Suspects::consider(std::string_view call) {
  if (!may_be_a_checks(call)) return;
  std::array<char, 16384> trace;
  const std::uint64_t stack = stable_hash(os::take_stack_trace(trace));
  if (sightings_.count < sightings_.items.size() && stacks_.insert(stack).second) {
    sightings_.items[sightings_.count++] = {stack, allocation_meter.refused - 1};
  }
}

void Suspects::end_run(std::size_t budget) {
  for (const auto& seen : std::span(sightings_.items).first(std::exchange(sightings_.count, 0))) {
    stacks_.insert(seen.stack);
    all_.push_back({budget, seen.refused_before});
  }
}

}  // namespace assay::detail
