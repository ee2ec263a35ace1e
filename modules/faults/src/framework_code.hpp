// GoogleTest allocates before it records a failed check or a forbidden call of a mock. If that were
// refused, the std::bad_alloc would pass for the action's own, and the failure would be lost. It
// has no hook that comes sooner, so its allocations are told by the stack.
#pragma once

#include <cstddef>

namespace assay::detail {

/// Reads where GoogleTest's functions are, once. Call it before a budget is armed, as OwnWork.
void locate_framework_code();

/// False in an executable that is stripped of its symbols. The next two then find nothing.
bool knows_framework_code();

/// From inside `charge`: whether the nearest caller beyond the standard library is GoogleTest.
bool framework_is_allocating(const void* caller);
/// How many frames of this thread's stack are GoogleTest's.
std::size_t count_framework_frames();

}  // namespace assay::detail
