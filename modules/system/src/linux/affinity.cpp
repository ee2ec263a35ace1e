#include "assay/system/affinity.hpp"

#include <sched.h>

#include <algorithm>
#include <utility>

namespace assay::detail::os {

namespace {

cpu_set_t* as_set(std::array<char, sizeof(cpu_set_t)>& bytes) {
  return reinterpret_cast<cpu_set_t*>(bytes.data());
}

}  // namespace

bool Pinning::note_allowed() {
  return sched_getaffinity(0, sizeof allowed_, as_set(allowed_)) == 0;
}

void Pinning::pin(int index) {
  if (pinned_ || index < 0 || !note_allowed()) return;
  index %= CPU_COUNT(as_set(allowed_));
  std::size_t processor = 0;
  while (!CPU_ISSET(processor, as_set(allowed_)) || index-- > 0) ++processor;
  pin_to(processor);
}

void Pinning::pin(const std::vector<int>& indexes) {
  if (pinned_ || indexes.empty() || !note_allowed()) return;
  cpu_set_t some{};
  int index = 0;
  for (std::size_t processor = 0; processor < CPU_SETSIZE; ++processor) {
    if (CPU_ISSET(processor, as_set(allowed_)) && std::ranges::count(indexes, index++) > 0)
      CPU_SET(processor, &some);
  }
  pinned_ = sched_setaffinity(0, sizeof some, &some) == 0;
}

void Pinning::pin_here() {
  const int processor = sched_getcpu();
  if (pinned_ || processor < 0 || !note_allowed()) return;
  pin_to(static_cast<std::size_t>(processor));
}

void Pinning::pin_to(std::size_t processor) {
  cpu_set_t one{};
  CPU_SET(processor, &one);
  pinned_ = sched_setaffinity(0, sizeof one, &one) == 0;
}

void Pinning::release() {
  if (std::exchange(pinned_, false)) sched_setaffinity(0, sizeof allowed_, as_set(allowed_));
}

}  // namespace assay::detail::os
