// Recursive and error-checking mutexes, and write locks, name their thread, which a fork is not.
#pragma once

#include <span>

namespace assay::detail::os {

/// Whether this thread holds one in a static, in the heap from `heap` on, or in one of `mappings`.
/// Only for glibc.
bool holds_owned_lock(char* heap, std::span<const std::span<char>> mappings);

}  // namespace assay::detail::os
