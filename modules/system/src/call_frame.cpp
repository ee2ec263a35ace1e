#include "assay/system/call_frame.hpp"

namespace assay::detail::os {

CallFrame::CallFrame(const void* address) : address_(reinterpret_cast<std::uintptr_t>(address)) {}

bool CallFrame::has_returned() const {
  return thread_ == std::this_thread::get_id() && find_owner() != owner_;
}

}  // namespace assay::detail::os
