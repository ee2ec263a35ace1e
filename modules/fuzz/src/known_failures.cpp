#include "known_failures.hpp"

#include <algorithm>

#include "assay/base/format.hpp"
#include "assay/fuzz/probe.hpp"
#include "assay/outcome/archive.hpp"
#include "assay/supervisor/sanitizer_reports.hpp"
#include "assay/system/files.hpp"

namespace assay::detail {

bool is_out_of_memory(const Failure& failure) {
  return failure.message.starts_with(out_of_memory_report) ||
         failure.message.starts_with("AddressSanitizer: allocation-size-too-big");
}

KnownFailures::KnownFailures(std::string folder) : folder_(std::move(folder)) {
  os::make_folders(folder_);
  refresh();
}

void KnownFailures::refresh() {
  while (const auto bytes =
             os::read_file_if_present(fmt::format("{}/{}", folder_, known_.size()))) {
    const auto failure = from_binary<Failure>(*bytes);
    has_hang_ = has_hang_ || failure.kind == FailureKind::timeout;
    has_leak_ = has_leak_ || is_leak(failure);
    has_out_of_memory_ = has_out_of_memory_ || is_out_of_memory(failure);
    known_.emplace_back(failure);
  }
}

bool KnownFailures::has(const Failure& failure) {
  // Memory runs out wherever the next allocation happens to be.
  if (is_out_of_memory(failure)) return has_out_of_memory_;
  return std::ranges::any_of(known_, [&](SameFailure& known) { return known.matches(failure); });
}

bool KnownFailures::claim(const Failure& failure) {
  const os::FileLock lock(folder_);
  refresh();
  if (has(failure)) return false;
  os::publish_file(fmt::format("{}/{}", folder_, known_.size()), to_binary(failure));
  refresh();
  return true;
}

}  // namespace assay::detail
