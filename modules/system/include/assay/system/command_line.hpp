// A Windows program is given one line, which its C library splits into words. This is plain text
// work, so it is built and tested on every system.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace assay::detail::os {

/// The line that is split into `words`. The first is a path, and so has no quote in it.
std::string join_command_line(const std::vector<std::string>& words);

std::vector<std::string> split_command_line(std::string_view line);

}  // namespace assay::detail::os
