#include "memory_watch.hpp"

#include "assay/base/format.hpp"
#include "assay/system/process_tree.hpp"

namespace assay::detail {

MemoryWatch::MemoryWatch(std::int64_t limit) : gauge_(os::process_id()), limit_(limit) {}

void MemoryWatch::look(int warm_parent) {
  if (limit_ > 0) note(gauge_.resident_bytes(limit_, {os::process_id(), warm_parent}));
}

std::optional<Failure> MemoryWatch::failure() const {
  if (limit_ == 0 || peak_ <= limit_) return std::nullopt;
  constexpr double mebibyte = 1 << 20;
  return Failure{.kind = FailureKind::memory,
                 .message = fmt::format("memory: exceeded {:g} MiB, with {:.0f} MiB resident",
                                        static_cast<double>(limit_) / mebibyte,
                                        static_cast<double>(peak_) / mebibyte)};
}

}  // namespace assay::detail
