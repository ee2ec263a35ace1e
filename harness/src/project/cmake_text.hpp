// Writing CMake code around users' text, which may hold `;`, brackets, quotes or `${x}`.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace assay::detail {

/// `text` as one argument of a command.
std::string cmake_argument(std::string_view text);
/// Each as one argument, after a space.
std::string cmake_arguments(const std::vector<std::string>& words);
/// The value of a list, which is not yet an argument.
std::string cmake_list(std::vector<std::string> items);

}  // namespace assay::detail
