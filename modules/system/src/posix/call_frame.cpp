#include "assay/system/call_frame.hpp"

#include <unwind.h>

#include <utility>

namespace assay::detail::os {

CallFrame::Owner CallFrame::find_owner() const {
  std::pair search{address_, Owner()};
  // Each step gives a function and the low end of its frame, which is where the last one's ends.
  _Unwind_Backtrace(
      [](_Unwind_Context* context, void* data) {
        auto& [wanted, owner] = *static_cast<decltype(search)*>(data);
        if (const std::uintptr_t low_end = _Unwind_GetCFA(context); low_end > wanted) {
          owner.frame_end = low_end;
          return _URC_END_OF_STACK;
        }
        owner.function = _Unwind_GetRegionStart(context);
        return _URC_NO_REASON;
      },
      &search);
  return search.second;
}

}  // namespace assay::detail::os
