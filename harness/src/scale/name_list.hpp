// The files of --hosts and --tests-from, which come from any editor.
#pragma once

#include <string>
#include <vector>

namespace assay::detail {

/// The entries of a file that people write with one a line: without a byte-order mark, spaces at
/// either end, blank lines, and lines that start with "#". Throws Error unless it is UTF-8.
std::vector<std::string> read_list(const std::string& file);

}  // namespace assay::detail
