#include "assay/system/terminal.hpp"

#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include <cerrno>

#include "assay/system/descriptor.hpp"
#include "assay/system/environment.hpp"
#include "posix.hpp"

namespace assay::detail::os {
namespace {

termios key_by_key(termios mode, tcflag_t also_off) {
  mode.c_lflag &= ~(static_cast<tcflag_t>(ICANON | ECHO) | also_off);
  mode.c_cc[VMIN] = 1;
  mode.c_cc[VTIME] = 0;
  return mode;
}

/// Any other process is stopped when it reads the terminal, or sets its mode.
bool is_in_foreground() { return tcgetpgrp(STDIN_FILENO) == getpgrp(); }

}  // namespace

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
  const termios by_key = key_by_key(usual, ISIG);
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

struct Keyboard::State {
  std::optional<termios> usual;
  bool has_ended = false;
};

Keyboard::Keyboard() : state_(std::make_unique<State>()) {}

Keyboard::~Keyboard() {
  if (state_->usual && is_in_foreground()) tcsetattr(STDIN_FILENO, TCSANOW, &*state_->usual);
}

int Keyboard::descriptor() const {
  return state_->usual && !state_->has_ended && is_in_foreground() ? STDIN_FILENO : -1;
}

std::optional<char> Keyboard::take() {
  termios mode{};
  if (state_->has_ended || !is_in_foreground() || tcgetattr(STDIN_FILENO, &mode) != 0)
    return std::nullopt;
  if (!state_->usual) state_->usual = mode;
  // A shell puts its own mode back when this process is suspended.
  if ((mode.c_lflag & (ICANON | ECHO)) != 0) {
    mode = key_by_key(mode, 0);
    tcsetattr(STDIN_FILENO, TCSANOW, &mode);
  }
  Interest input{STDIN_FILENO};
  wait_for({&input, 1}, {});
  if (!input.ready) return std::nullopt;
  char key = 0;
  state_->has_ended = retried([&] { return read(STDIN_FILENO, &key, 1); }) != 1;
  return state_->has_ended ? std::nullopt : std::optional(key);
}

}  // namespace assay::detail::os
