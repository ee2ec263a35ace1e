// Reading /proc, where anything may vanish between two calls. That is never an error here.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "assay/base/function_ref.hpp"

namespace assay::detail::os {

/// In a cross build. An emulator of user programs passes most calls on, but not all.
#ifdef ASSAY_CROSS_BUILD
inline constexpr bool may_be_emulated = true;
#else
inline constexpr bool may_be_emulated = false;
#endif

/// Empty when the process has gone or keeps it to itself.
std::string read_proc(int id, std::string_view name);
/// The number after `key` in one of the "key: value" files, or 0.
std::int64_t proc_number(std::string_view text, std::string_view key);
/// Leads to what this process has open, even if that has no name.
std::string path_of_descriptor(int descriptor);
/// Closes every descriptor from `first` on, by system calls alone.
void close_from(int first);

/// By system calls alone.
void for_each_name_in(int folder, FunctionRef<void(std::string_view)> visit);
/// The names in `folder` that are numbers: processes in /proc, descriptors in /proc/self/fd.
std::vector<int> numbers_in(const std::string& folder);

}  // namespace assay::detail::os
