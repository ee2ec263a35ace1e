// A lazy note is made at a failure, which may come after the variables that it captured by
// reference have gone. C++ cannot tell; the stack can.
#pragma once

#include <cstdint>
#include <string_view>

namespace assay::detail::os {

/// The stack frame that a closure's references point into, so that it is not called once that
/// frame's function has returned.
class BorrowedLocals {
 public:
  BorrowedLocals() = default;
  /// `closure` is the object's bytes. Any word in it that is an address on this thread's stack is
  /// taken for a reference.
  explicit BorrowedLocals(std::string_view closure);

  /// Whether the closure refers to any.
  bool exist() const { return owner_ != Owner(); }
  /// Only the thread that made this can tell; to any other, they are not.
  bool are_gone() const;

 private:
  struct Owner {
    std::uintptr_t function = 0;
    std::uintptr_t frame_end = 0;
    bool operator==(const Owner&) const = default;
  };
  static Owner owner_of(std::uintptr_t address);

  std::uintptr_t innermost_ = 0;
  Owner owner_;
  const void* thread_ = nullptr;
};

}  // namespace assay::detail::os
