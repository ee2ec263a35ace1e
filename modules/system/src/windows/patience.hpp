// A virus scanner, an indexer or a process that is just ending holds a file for a moment.
#pragma once

#include <cerrno>

#include "win32.hpp"

namespace assay::detail::os {

/// Calls `is_settled` until it says so, for about a second.
template <class Attempt>
void patiently(const Attempt& is_settled) {
  for (DWORD pause = 1; !is_settled() && pause < 1000; pause *= 2) Sleep(pause);
}

}  // namespace assay::detail::os
