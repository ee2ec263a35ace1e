// Where an exception was thrown. A handler cannot tell, since the stack is gone when it runs.
#pragma once

#include <array>
#include <cstddef>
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

}  // namespace assay::detail::os
