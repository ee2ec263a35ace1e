#include <unwind.h>

#include <utility>

#include "../stack_calls.hpp"

namespace assay::detail::os {

namespace {

struct Walk {
  CodeAddresses& addresses;
  bool is_at_start = true;
};

_Unwind_Reason_Code add_address(_Unwind_Context* context, void* data) {
  auto& [addresses, is_at_start] = *static_cast<Walk*>(data);
  if (std::exchange(is_at_start, false)) return _URC_NO_REASON;
  int interrupted = 0;
  const std::uintptr_t address = _Unwind_GetIPInfo(context, &interrupted);
  if (interrupted != 0) addresses.count = 0;
  // A return address is just past its call, which may be on another line.
  if (address != 0) addresses.items[addresses.count++] = interrupted != 0 ? address : address - 1;
  return addresses.count == addresses.items.size() ? _URC_END_OF_STACK : _URC_NO_REASON;
}

}  // namespace

// It has a frame of its own at every level of optimisation, which the walk leaves out.
[[gnu::noinline]] void find_callers(CodeAddresses& addresses) {
  Walk walk{addresses};
  _Unwind_Backtrace(add_address, &walk);
}

}  // namespace assay::detail::os
