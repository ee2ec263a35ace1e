// Stacks are walked by the unwind tables, which 64-bit Windows has for all code.
#include <algorithm>

#include "../stack_calls.hpp"
#include "assay/system/call_frame.hpp"
#include "win32.hpp"

namespace assay::detail::os {

namespace {

struct WalkedFrame {
  std::uintptr_t address;
  std::uintptr_t function;
  std::uintptr_t end;
};

/// Visits each frame from `context` outwards, for as long as `goes_on`.
template <class Visit>
void walk_from([[maybe_unused]] CONTEXT context, [[maybe_unused]] const Visit& goes_on) {
#if defined(_M_X64) || defined(__x86_64__)
  for (bool is_first = true; context.Rip != 0; is_first = false) {
    DWORD64 base = 0;
    const DWORD64 address = context.Rip;
    RUNTIME_FUNCTION* const function = RtlLookupFunctionEntry(address, &base, nullptr);
    if (function == nullptr && !is_first) return;
    if (function == nullptr) {
      // One that calls no other needs no table.
      context.Rip = *reinterpret_cast<const DWORD64*>(context.Rsp);
      context.Rsp += sizeof context.Rip;
    } else {
      void* handler_data = nullptr;
      DWORD64 frame = 0;
      RtlVirtualUnwind(UNW_FLAG_NHANDLER, base, address, function, &context, &handler_data, &frame,
                       nullptr);
    }
    // A return address is just past its call, which may be on another line.
    if (!goes_on(WalkedFrame{address - (is_first ? 0 : 1),
                             function != nullptr ? base + function->BeginAddress : 0, context.Rsp}))
      return;
  }
#endif
}

}  // namespace

void find_callers(CodeAddresses& addresses) {
  CONTEXT here;
  RtlCaptureContext(&here);
  walk_from(interrupted_code != nullptr ? *interrupted_code : here, [&](const WalkedFrame& frame) {
    addresses.items[addresses.count++] = frame.address;
    return addresses.count < addresses.items.size();
  });
}

CodePlace named_place_of(std::uintptr_t address, std::span<char> name) {
  void* module = nullptr;
  if (RtlPcToFileHeader(reinterpret_cast<void*>(address), &module) == nullptr) return {address};
  std::array<wchar_t, 1024> wide;
  GetModuleFileNameW(static_cast<HMODULE>(module), wide.data(), static_cast<DWORD>(wide.size()));
  if (WideCharToMultiByte(CP_UTF8, 0, wide.data(), -1, name.data(), static_cast<int>(name.size()),
                          nullptr, nullptr) == 0)
    return {address};
  std::ranges::replace(name, '\\', '/');
  const auto* const start = static_cast<const char*>(module);
  const auto* const headers = reinterpret_cast<const IMAGE_NT_HEADERS*>(
      start + static_cast<const IMAGE_DOS_HEADER*>(module)->e_lfanew);
  return {address - reinterpret_cast<std::uintptr_t>(start) - headers->OptionalHeader.BaseOfCode,
          name.data()};
}

CallFrame::Owner CallFrame::find_owner() const {
  CONTEXT here;
  RtlCaptureContext(&here);
  Owner owner;
  walk_from(here, [&](const WalkedFrame& frame) {
    owner = {frame.function, frame.end};
    return frame.end <= address_;
  });
  return owner;
}

}  // namespace assay::detail::os
