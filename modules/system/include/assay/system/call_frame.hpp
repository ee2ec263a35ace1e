// Whether a call of a function is still running, which C++ cannot tell and the stack can.
#pragma once

#include <cstdint>
#include <thread>

namespace assay::detail::os {

class CallFrame {
 public:
  /// The call whose `ASSAY_DETAIL_FRAME` is `address`.
  explicit CallFrame(const void* address);

  /// Only the call's own thread can tell; to any other, it has not.
  bool has_returned() const;

 private:
  struct Owner {
    std::uintptr_t function = 0;
    std::uintptr_t frame_end = 0;
    bool operator==(const Owner&) const = default;
  };
  Owner find_owner() const;

  std::uintptr_t address_;
  Owner owner_ = find_owner();
  std::thread::id thread_ = std::this_thread::get_id();
};

}  // namespace assay::detail::os
