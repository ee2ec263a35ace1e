// The symbol table of this executable, for when addr2line would be too slow.
#pragma once

#include <cstdint>
#include <string_view>

#include "assay/base/function_ref.hpp"

namespace assay::detail::os {

/// Gives each function's mangled name and its offsets, as a stack trace has them. A stripped or
/// unreadable executable has none.
void for_each_own_function(
    FunctionRef<void(std::string_view name, std::uintptr_t start, std::uintptr_t end)> visit);

}  // namespace assay::detail::os
