#include "assay/system/affinity.hpp"

#include <utility>

namespace assay::detail::os {

void Pinning::pin(int index) {
  if (pinned_ || index < 0 || sched_getaffinity(0, sizeof allowed_, &allowed_) != 0) return;
  index %= CPU_COUNT(&allowed_);
  std::size_t processor = 0;
  while (!CPU_ISSET(processor, &allowed_) || index-- > 0) ++processor;
  cpu_set_t one{};
  CPU_SET(processor, &one);
  pinned_ = sched_setaffinity(0, sizeof one, &one) == 0;
}

void Pinning::release() {
  if (std::exchange(pinned_, false)) sched_setaffinity(0, sizeof allowed_, &allowed_);
}

}  // namespace assay::detail::os
