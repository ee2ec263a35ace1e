// Looking through this process's memory without touching a page that is not in use.
#pragma once

#include <span>

#include "assay/base/function_ref.hpp"

namespace assay::detail::os {

/// Visits the pages in use of the variables of the executable and of its libraries.
void for_each_static_memory(FunctionRef<void(std::span<char>)> visit);
bool is_in_memory(const void* address);
/// As against in a shared library.
bool is_in_executable(const void* address);
/// False under Valgrind, which would report it against the test.
bool may_read_padding();

}  // namespace assay::detail::os
