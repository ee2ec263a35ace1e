// Whether a descriptor leads to a terminal, what may be drawn on it, and its keys.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>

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

/// Waits for one key on standard input, which is not echoed and needs no Enter. Nothing at the end
/// of the input, and for Ctrl-C and Ctrl-D, which thus cannot leave the terminal in this mode.
std::optional<char> read_key();

/// While it lives, keys on standard input are not echoed and need no Enter. Ctrl-C stays a signal.
class Keyboard {
 public:
  Keyboard();
  ~Keyboard();
  Keyboard(const Keyboard&) = delete;
  Keyboard& operator=(const Keyboard&) = delete;

  /// Readable when a key has been typed. Where it is negative, call `take` now and then.
  int descriptor() const;
  /// It does not wait. Nothing comes unless this process is in the foreground of a terminal.
  std::optional<char> take();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace assay::detail::os
