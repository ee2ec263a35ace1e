#include "assay/faults/meter.hpp"

#include <cerrno>

#include "assay/base/own_work.hpp"
#include "framework_code.hpp"

namespace assay::detail {

constinit std::atomic<void (*)(const FileEvent&)> file_listener = nullptr;

bool charge(Meter& meter, const char* call, const void* caller, Fault fault) noexcept {
  if (meter.expired != nullptr && meter.expired->load()) {
    meter = {};
    return false;
  }
  if (OwnWork::active()) return false;
  if (fault != meter.fault) {
    if (fault == Fault::refusal) ++meter.passed_over;
    return false;
  }
  if (meter.left > 0) {
    --meter.left;
    return false;
  }
  const OwnWork exempt;
  if (&meter == &allocation_meter && framework_is_allocating(caller)) {
    meter.has_spared = true;
    return false;
  }
  if (fault == Fault::short_transfer || ++meter.refused == meter.most_refused) meter.armed = false;
  if (meter.on_refusal != nullptr) meter.on_refusal(call);
  meter.has_spared = false;
  if (fault != Fault::short_transfer) errno = meter.error;
  return true;
}

}  // namespace assay::detail
