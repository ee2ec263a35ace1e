// Whether a descriptor leads to a terminal, and what may be drawn on it.
#pragma once

#include <cstddef>

namespace assay::detail::os {

/// False for a file, a pipe, and a terminal whose TERM is "dumb".
bool is_terminal(int descriptor);
/// A terminal, unless NO_COLOR is set and not empty.
bool shows_colour(int descriptor);

struct TerminalSize {
  std::size_t columns = 80;
  std::size_t rows = 24;
};
/// The size right now, or the usual one where the terminal does not say.
TerminalSize terminal_size(int descriptor);

}  // namespace assay::detail::os
