// Reading /proc, where anything may vanish between two calls. That is never an error here.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "assay/system/process_tree.hpp"

namespace assay::detail::os {

/// Empty when the process has gone or keeps it to itself.
std::string read_proc(int id, std::string_view name);
/// The number after `key` in one of the "key: value" files, or 0.
std::int64_t proc_number(std::string_view text, std::string_view key);
/// Leads to what this process has open, even if that has no name.
std::string path_of_descriptor(int descriptor);
/// Not if it is a zombie.
bool is_running(std::uint64_t id);

/// The names in `folder` that are numbers: processes in /proc, descriptors in /proc/self/fd.
std::vector<int> numbers_in(const std::string& folder);

std::vector<ProcessInfo> info_on(const std::vector<int>& ids);
std::vector<ProcessInfo> descendants_among(const std::vector<ProcessInfo>& processes, int root);

}  // namespace assay::detail::os
