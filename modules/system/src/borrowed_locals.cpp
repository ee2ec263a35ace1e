#include "assay/system/borrowed_locals.hpp"

#include <unwind.h>

#include <cstring>

namespace assay::detail::os {
namespace {

const void* this_thread_mark() {
  static thread_local const char mark = 0;
  return &mark;
}

}  // namespace

BorrowedLocals::BorrowedLocals(std::string_view closure) : thread_(this_thread_mark()) {
  const auto here = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  for (; closure.size() >= sizeof here; closure.remove_prefix(sizeof here)) {
    std::uintptr_t word = 0;
    std::memcpy(&word, closure.data(), sizeof word);
    if (word > here && (innermost_ == 0 || word < innermost_)) innermost_ = word;
  }
  if (innermost_ != 0) owner_ = owner_of(innermost_);
}

bool BorrowedLocals::are_gone() const {
  return exist() && thread_ == this_thread_mark() && owner_of(innermost_) != owner_;
}

BorrowedLocals::Owner BorrowedLocals::owner_of(std::uintptr_t address) {
  struct Search {
    std::uintptr_t address;
    Owner owner;
  } search{address, {}};
  // Each step gives a function and the low end of its frame, which is where the last one's ends.
  _Unwind_Backtrace(
      [](_Unwind_Context* context, void* data) {
        auto& [wanted, owner] = *static_cast<Search*>(data);
        if (const std::uintptr_t low_end = _Unwind_GetCFA(context); low_end > wanted) {
          owner.frame_end = low_end;
          return _URC_END_OF_STACK;
        }
        owner.function = _Unwind_GetRegionStart(context);
        return _URC_NO_REASON;
      },
      &search);
  return search.owner.frame_end != 0 ? search.owner : Owner();
}

}  // namespace assay::detail::os
