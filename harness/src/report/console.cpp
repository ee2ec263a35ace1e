#include "console.hpp"

#include <array>
#include <utility>

#include "assay/base/format.hpp"
#include "assay/base/text.hpp"
#include "assay/system/process.hpp"
#include "assay/system/terminal.hpp"

namespace assay::detail {

std::string Palette::paint(Ink ink, std::string_view text) const {
  constexpr std::array codes = {"1", "2", "1;31", "1;32", "1;33", "36"};
  if (!coloured_ || text.empty()) return std::string(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", codes[static_cast<std::size_t>(ink)], text);
}

std::string Palette::badge(Status status) const {
  switch (status) {
    case Status::passed:
      return paint(Ink::green, "PASS ");
    case Status::skipped:
      return paint(Ink::yellow, "SKIP ");
    case Status::disabled:
      return paint(Ink::dim, "OFF  ");
    case Status::flaky:
      return paint(Ink::yellow, "FLAKY");
    case Status::stale:
      return paint(Ink::red, "STALE");
    case Status::failed:
      break;
  }
  return paint(Ink::red, "FAIL ");
}

std::string LiveLines::erase() {
  return drawn_ > 0 ? fmt::format("\r\x1b[{}A\x1b[J", std::exchange(drawn_, 0)) : "";
}

std::string LiveLines::draw(const std::vector<std::string>& rows) {
  drawn_ = rows.size();
  // Wrapping is off meanwhile: a name in a wide script must not take a second line.
  return fmt::format("\x1b[?7l{}\x1b[?7h\n", join(rows, "\n"));
}

Console::Console(bool output_is_data)
    : descriptor_(output_is_data ? 2 : 1), palette_(os::shows_colour(descriptor_)) {}

void Console::write(std::string_view text) const {
  os::flush_streams();
  os::write_all(descriptor_, text);
}

}  // namespace assay::detail
