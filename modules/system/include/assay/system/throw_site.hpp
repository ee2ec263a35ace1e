// Where an exception was thrown. A handler cannot tell, since the stack is gone when it runs.
#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>

#include "assay/base/function_ref.hpp"

namespace assay::detail::os {

/// A stack trace, as `take_stack_trace` writes it. It holds no pointer, so it can be shared.
struct ThrowSite {
  std::size_t size;
  std::array<char, 16384> text;

  std::string_view trace() const { return {text.data(), size}; }
};

/// Runs `body`. If an exception leaves it while `site` is empty, `site` gets the stack of the
/// throw. It stays empty on a processor whose unwinding is not DWARF's.
void note_throw_site(FunctionRef<void()> body, ThrowSite& site);

// These two are for a handler, and tell of the exception that it has caught. Each is empty where
// the system does not tell.

std::string type_of_current_exception();
/// The stack of its throw, if that was on this thread and outside `note_throw_site`. It needs the
/// GNU C library and a shared C++ library.
std::string trace_of_current_exception();

}  // namespace assay::detail::os
