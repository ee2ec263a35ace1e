#include "assay/system/terminal.hpp"

#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include <cerrno>

#include "assay/system/descriptor.hpp"
#include "assay/system/environment.hpp"
#include "posix.hpp"

namespace assay::detail::os {

bool is_terminal(int descriptor) {
  return ::isatty(descriptor) == 1 && get_variable("TERM") != "dumb";
}

TerminalSize terminal_size(int descriptor) {
  winsize size{};
  if (::ioctl(descriptor, TIOCGWINSZ, &size) != 0 || size.ws_col == 0 || size.ws_row == 0)
    return {};
  return {.columns = size.ws_col, .rows = size.ws_row};
}

std::optional<char> read_key() {
  termios usual{};
  if (tcgetattr(STDIN_FILENO, &usual) != 0) throw_errno("read a key from the terminal");
  termios by_key = usual;
  by_key.c_lflag &= ~static_cast<tcflag_t>(ICANON | ECHO | ISIG);
  by_key.c_cc[VMIN] = 1;
  by_key.c_cc[VTIME] = 0;
  tcsetattr(STDIN_FILENO, TCSANOW, &by_key);
  cc_t key = 0;
  const ssize_t count = retried([&] { return read(STDIN_FILENO, &key, 1); });
  tcsetattr(STDIN_FILENO, TCSANOW, &usual);
  // An end of file that was typed before the switch arrives as a zero.
  if (count != 1 || key == 0 || key == usual.c_cc[VINTR] || key == usual.c_cc[VEOF]) {
    return std::nullopt;
  }
  return static_cast<char>(key);
}

}  // namespace assay::detail::os
