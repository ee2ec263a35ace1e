// No path empties the file behind a stream here, so a captured stream can be that file itself.
#include "../stream_calls.hpp"

namespace assay::detail::os {

Funnel::Funnel(int file) : mouth_(copy_above_standard(file)) {
  if (!mouth_) throw_errno("capture", "a standard stream");
}

Funnel::~Funnel() = default;

bool Funnel::wait_until_drained() const { return true; }

}  // namespace assay::detail::os
