#include "assay/system/terminal.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include "assay/system/environment.hpp"

namespace assay::detail::os {

bool is_terminal(int descriptor) {
  return ::isatty(descriptor) == 1 && get_variable("TERM") != "dumb";
}

bool shows_colour(int descriptor) {
  return is_terminal(descriptor) && get_variable("NO_COLOR").value_or("").empty();
}

TerminalSize terminal_size(int descriptor) {
  winsize size{};
  if (::ioctl(descriptor, TIOCGWINSZ, &size) != 0 || size.ws_col == 0 || size.ws_row == 0)
    return {};
  return {.columns = size.ws_col, .rows = size.ws_row};
}

}  // namespace assay::detail::os
