#include "assay/faults/meter.hpp"

#include <cerrno>

#include "assay/base/own_work.hpp"
#include "framework_code.hpp"

namespace assay::detail {

bool charge(Meter& meter, const char* call, const void* caller) noexcept {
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
  if (&meter == &allocation_meter && framework_is_allocating(caller)) {
    meter.has_spared = true;
    return false;
  }
  if (++meter.refused == meter.most_refused) meter.armed = false;
  if (meter.on_refusal != nullptr) meter.on_refusal(call);
  meter.has_spared = false;
  errno = meter.error;
  return true;
}

}  // namespace assay::detail
