// What the rest of this module needs of used_memory.cpp.
#pragma once

#include <cstdint>

#include "assay/system/start_watch.hpp"

namespace assay::detail::os {

inline constexpr std::uintptr_t small_page = 4096;

inline char* page_of(const void* address) {
  return reinterpret_cast<char*>(reinterpret_cast<std::uintptr_t>(address) & ~(small_page - 1));
}

void for_each_used_page(std::span<char> memory, FunctionRef<void(std::span<char>)> visit);

}  // namespace assay::detail::os
