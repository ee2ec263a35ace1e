// The puzzles whose inputs are text.
#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cstdlib>
#include <string_view>

#include "puzzles.hpp"

namespace puzzles {
namespace {

bool take(std::string_view& rest, std::string_view start) {
  if (!rest.starts_with(start)) return false;
  rest.remove_prefix(start.size());
  return true;
}

std::uint64_t take_digits(std::string_view& rest) {
  std::uint64_t value = 0;
  for (; !rest.empty() && rest[0] >= '0' && rest[0] <= '9'; rest.remove_prefix(1)) {
    value = value * 10 + static_cast<unsigned>(rest[0] - '0');
  }
  return value;
}

/// How deep the elements nest, or -1 unless each is closed.
int take_element(std::string_view& rest, int room) {
  if (room == 0 || !take(rest, "<b>")) return 0;
  const int inner = take_element(rest, room - 1);
  return inner >= 0 && take(rest, "</b>") ? inner + 1 : -1;
}

}  // namespace

bool magic_word(const Text& a) { return a == "correct horse battery"; }
bool magic_request(const Text& a) {
  std::string_view rest = a;
  return take(rest, "DELETE ") && take(rest, "/admin/") && rest.find("?force=") != Text::npos &&
         rest.ends_with(" HTTP/1.1");
}
bool magic_loop(const Text& a) {
  constexpr std::string_view key = "k3y-0f_the/K1ngd0m!+more";
  std::size_t at = 0;
  while (at < a.size() && at < key.size() && a[at] == key[at]) ++at;
  return at == key.size();
}
bool magic_words(const Words& a) {
  return a.size() >= 3 && a[0] == "remote" && a[1] == "set-url" && a.back() == "--push";
}

bool map_setting(const Settings& a) {
  const auto found = a.find("max_connections");
  return found != a.end() && found->second == 65'000 && a.contains("debug");
}
bool map_headers(const Headers& a) {
  const auto coding = a.find("Transfer-Encoding");
  const auto length = a.find("Content-Length");
  return coding != a.end() && coding->second == "chunked" && length != a.end() &&
         length->second.starts_with("-1");
}

bool checksum_luhn(const Text& a) {
  if (a.size() != 16 || !a.starts_with("4929")) return false;
  int sum = 0;
  for (std::size_t at = 0; at < a.size(); ++at) {
    if (a[at] < '0' || a[at] > '9') return false;
    const int digit = (a[at] - '0') * (at % 2 == 0 ? 2 : 1);
    sum += digit > 9 ? digit - 9 : digit;
  }
  return sum % 10 == 0 && a.ends_with("777");
}
bool checksum_hash(const Text& a) {
  std::uint32_t hash = 0;
  for (const char unit : a) hash = hash * 31 + static_cast<unsigned char>(unit);
  return hash == 0x6A1F3C55;
}

bool nesting_brackets(const Text& a) {
  int depth = 0;
  int deepest = 0;
  for (const char unit : a) {
    if (unit == '[') deepest = std::max(deepest, ++depth);
    if (unit == ']' && --depth < 0) return false;
  }
  return depth == 0 && deepest >= 60;
}
bool nesting_tags(const Text& a) {
  std::string_view rest = a;
  return take_element(rest, 100) >= 12;
}

bool commands_maze(const Text& a) {
  constexpr std::array<std::string_view, 7> maze = {"###########", "# #     #*#", "# # ### # #",
                                                    "# #   # # #", "# ### # # #", "#     #   #",
                                                    "###########"};
  std::size_t row = 1;
  std::size_t column = 1;
  for (const char step : a) {
    if (step == 'u') --row;
    if (step == 'd') ++row;
    if (step == 'l') --column;
    if (step == 'r') ++column;
    if (maze[row][column] != ' ') return maze[row][column] == '*';
  }
  return false;
}

bool spelled_int(const Text& a) { return std::strtol(a.c_str(), nullptr, 10) == -48'151'623; }
bool spelled_version(const Text& a) {
  std::string_view rest = a;
  return take(rest, "v") && take_digits(rest) == 2024 && take(rest, ".") &&
         take_digits(rest) * 3 + 1 == 93'124 && take(rest, ".") && take_digits(rest) == 700'007;
}
bool spelled_hex(const Text& a) {
  std::uint32_t colour = 0;
  if (!a.starts_with('#')) return false;
  std::from_chars(a.data() + 1, a.data() + a.size(), colour, 16);
  return colour == 0xBADA55;
}
bool spelled_real(const Text& a) {
  const double value = std::strtod(a.c_str(), nullptr);
  return value > 273.149 && value < 273.151;
}

bool case_folded(const Text& a) {
  Text lower = a;
  for (char& unit : lower) unit = static_cast<char>(std::tolower(static_cast<unsigned char>(unit)));
  return lower == "content-disposition" && lower != a;
}
bool case_alternating(const Text& a) {
  if (a.size() < 24) return false;
  for (std::size_t at = 0; at < 24; ++at) {
    const char first = at % 2 == 0 ? 'A' : 'a';
    if (a[at] < first || a[at] > first + 25) return false;
  }
  return true;
}
bool case_rotated(const Text& a) {
  Text turned = a;
  for (char& unit : turned) {
    if (unit >= 'a' && unit <= 'z') {
      unit = static_cast<char>('A' + (unit - 'a' + 13) % 26);
    } else if (unit >= 'A' && unit <= 'Z') {
      unit = static_cast<char>('a' + (unit - 'A' + 13) % 26);
    }
  }
  return turned == "OpenSesameStreet";
}

}  // namespace puzzles
