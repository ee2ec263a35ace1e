// Single keys from the terminal on standard input.
#pragma once

#include <optional>

namespace assay::detail::os {

/// Waits for one key, which is not echoed and needs no Enter. Nothing at the end of the input, and
/// for Ctrl-C and Ctrl-D, which thus cannot leave the terminal in this mode.
std::optional<char> read_key();

}  // namespace assay::detail::os
