// The standard streams: replacing them, and the console that they may lead to.
#include <conio.h>
#include <fcntl.h>
#include <io.h>

#include <cstdio>

#include "../stream_calls.hpp"
#include "assay/base/format.hpp"
#include "assay/system/folder.hpp"
#include "assay/system/replaced_stream.hpp"
#include "assay/system/terminal.hpp"
#include "win32.hpp"

namespace assay::detail::os {

namespace {

/// The stream's bytes then pass unchanged, or with `_O_TEXT` its line ends are Windows's.
bool put_behind(int number, int descriptor, int mode) {
  Descriptor copy = copy_above_standard(descriptor);
  const int opened = copy ? _open_osfhandle(copy.get(), mode) : -1;
  if (opened < 0) return false;
  copy.release();
  if (opened == number) return true;
  const bool is_put = _dup2(opened, number) == 0;
  _close(opened);
  return is_put;
}

}  // namespace

Descriptor copy_above_standard(int descriptor) {
  HANDLE copy = nullptr;
  DuplicateHandle(GetCurrentProcess(), handle_of(descriptor), GetCurrentProcess(), &copy, 0, FALSE,
                  DUPLICATE_SAME_ACCESS);
  return own_handle(copy);
}

ReplacedStream::ReplacedStream(int number, const Descriptor& replacement)
    : number_(number), original_(copy_above_standard(number)) {
  if (!put_behind(number, replacement.get(), _O_BINARY))
    throw_errno("replace", "a standard stream");
}

int ReplacedStream::restore() const {
  if (!original_ || !put_behind(number_, original_.get(), _O_TEXT)) _close(number_);
  return number_;
}

Descriptor make_stream_file() {
  static std::atomic<unsigned> count = 0;
  const std::string path =
      fmt::format("{}/assay-stream-{}-{}", temporary_root(), GetCurrentProcessId(), ++count);
  return own_handle(CreateFileW(native(path).c_str(), GENERIC_READ | GENERIC_WRITE,
                                FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                                CREATE_ALWAYS, FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE,
                                nullptr));
}

// Seeking is what gives unread bytes back here.
void drop_read_ahead() {
  if (std::fseek(stdin, 0, SEEK_CUR) != 0) std::fflush(stdin);
}

bool is_terminal(int descriptor) {
  constexpr DWORD takes_escapes = 4;
  DWORD mode = 0;
  if (!GetConsoleMode(handle_of(descriptor), &mode)) return false;
  return descriptor == 0 || (SetConsoleMode(handle_of(descriptor), mode | takes_escapes) &&
                             SetConsoleOutputCP(CP_UTF8));
}

TerminalSize terminal_size(int descriptor) {
  CONSOLE_SCREEN_BUFFER_INFO screen{};
  if (!GetConsoleScreenBufferInfo(handle_of(descriptor), &screen)) return {};
  const SMALL_RECT& window = screen.srWindow;
  return {.columns = static_cast<std::size_t>(window.Right - window.Left + 1),
          .rows = static_cast<std::size_t>(window.Bottom - window.Top + 1)};
}

std::optional<char> read_key() {
  const int key = _getch();
  const auto with_control = [](char letter) { return letter - '@'; };
  if (key == EOF || key == with_control('C') || key == with_control('D') ||
      key == with_control('Z'))
    return std::nullopt;
  return static_cast<char>(key);
}

// The C library reads keys in this way whatever the console's mode is.
struct Keyboard::State {};
Keyboard::Keyboard() = default;
Keyboard::~Keyboard() = default;
int Keyboard::descriptor() const { return -1; }

std::optional<char> Keyboard::take() {
  return _kbhit() != 0 ? std::optional(static_cast<char>(_getch())) : std::nullopt;
}

}  // namespace assay::detail::os
