#include "suspects.hpp"

#include <array>
#include <span>
#include <utility>

#include "assay/base/text.hpp"
#include "assay/faults/meter.hpp"
#include "assay/system/stack_trace.hpp"

namespace assay::detail {

bool Suspects::may_be_a_checks(std::string_view call) const {
  // A message is made after GoogleTest has allocated for it, and a printer is called by GoogleTest.
  return !knows_framework_code() || allocation_meter.has_spared ||
         (call == "operator new" && count_framework_frames() > outer_framework_frames_);
}

void Suspects::consider(std::string_view call, Sightings& sightings) {
  if (!may_be_a_checks(call)) return;
  std::array<char, 16384> trace;
  const std::uint64_t stack = stable_hash(os::take_stack_trace(trace));
  if (sightings.count < sightings.items.size() && stacks_.insert(stack).second) {
    sightings.items[sightings.count++] = {stack, allocation_meter.refused - 1};
  }
}

void Suspects::end_run(std::size_t budget, Sightings& sightings) {
  for (const auto& seen : std::span(sightings.items).first(std::exchange(sightings.count, 0))) {
    if (reported_.insert(seen.stack).second) all_.push_back({budget, seen.refused_before});
    stacks_.insert(seen.stack);
  }
}

}  // namespace assay::detail
