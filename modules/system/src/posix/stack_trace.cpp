#include <unwind.h>

#include "../stack_calls.hpp"

namespace assay::detail::os {

namespace {

_Unwind_Reason_Code add_address(_Unwind_Context* context, void* data) {
  auto& addresses = *static_cast<CodeAddresses*>(data);
  int interrupted = 0;
  const std::uintptr_t address = _Unwind_GetIPInfo(context, &interrupted);
  if (interrupted != 0) addresses.count = 0;
  // A return address is just past its call, which may be on another line.
  if (address != 0) addresses.items[addresses.count++] = interrupted != 0 ? address : address - 1;
  return addresses.count == addresses.items.size() ? _URC_END_OF_STACK : _URC_NO_REASON;
}

}  // namespace

void find_callers(CodeAddresses& addresses) { _Unwind_Backtrace(add_address, &addresses); }

}  // namespace assay::detail::os
