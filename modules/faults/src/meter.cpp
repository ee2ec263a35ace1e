#include "assay/faults/meter.hpp"

#include <cerrno>
#include <utility>

#include "assay/base/own_work.hpp"
#include "framework_code.hpp"

namespace assay::detail {

bool charge(Meter& meter, const char* call) noexcept {
  if (meter.expired != nullptr && meter.expired->load()) {
    meter = {};
    return false;
  }
  if (OwnWork::active()) return false;
  if (meter.left > 0) {
    --meter.left;
    return false;
  }
  const OwnWork exempt;
  if (&meter == &allocation_meter && framework_is_allocating()) return false;
  ++meter.refused;
  if (const auto tell = std::exchange(meter.on_first_refusal, nullptr)) tell(call);
  errno = meter.error;
  return true;
}

}  // namespace assay::detail
