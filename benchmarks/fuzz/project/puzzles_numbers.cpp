// The puzzles whose inputs are numbers, and containers of them.
#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "puzzles.hpp"

namespace puzzles {
namespace {

std::uint32_t big_endian(const Bytes& bytes, std::size_t at, std::size_t size) {
  std::uint32_t value = 0;
  for (std::size_t i = 0; i < size; ++i) value = value << 8U | bytes[at + i];
  return value;
}

std::size_t spine(const Tree& tree) {
  if (tree.tag % 4 != 1) return 0;
  std::size_t deepest = 0;
  for (const Tree& child : tree.children) deepest = std::max(deepest, spine(child));
  return deepest + 1;
}

}  // namespace

bool magic_int(int a) { return a == 0x5EED1234; }
bool magic_three(int a, std::uint64_t b, short c) {
  return a == -77'123'901 && b == 0xFEEDFACE12345678 && c == 12'321;
}
bool magic_header(const Bytes& a) {
  return a.size() >= 12 && big_endian(a, 0, 4) == 0x89504E47 && big_endian(a, 4, 2) == 0x0D0A &&
         big_endian(a, 8, 4) == 0x49484452;
}

bool arithmetic_linear(int a) { return std::int64_t{a} * 37 + 11 == 4'567'901'204; }
bool arithmetic_product(std::uint64_t a) { return a * 0x9E3779B97F4A7C15 + 7 == 0x123456789ABCDEF; }
bool arithmetic_xor(std::uint32_t a, std::uint32_t b) {
  return ((a ^ 0xA5A5F00D) + 99) == 0x13572468 && (b ^ a) >> 3U == 0x0BADF00D;
}
bool arithmetic_square(int a) { return std::int64_t{a} * a + a == 1'524'156'912'056; }
bool arithmetic_system(int a, int b) {
  return std::int64_t{a} + b == 1'000'003 && 3 * std::int64_t{a} - b == 777'777;
}
bool arithmetic_remainders(std::uint32_t a) { return a % 10'007 == 1234 && a / 10'007 == 54'321; }
bool arithmetic_field(const Bytes& a) {
  return a.size() >= 6 && big_endian(a, 2, 4) * 2'654'435'761U == 0xC0FFEE11;
}
bool arithmetic_mixer(std::uint32_t a) {
  a ^= a << 13U;
  a ^= a >> 17U;
  a ^= a << 5U;
  return a == 0x7E57AB1E;
}

bool real_range(double a) { return a > 1234.5678 && a < 1234.5679; }
bool real_place(double a, double b) {
  return a > 48.8583 && a < 48.8585 && b > -2.2946 && b < -2.2944;
}
bool real_tolerance(double a) { return std::fabs(a - 98.6125) < 1e-7; }
bool real_curve(double a) {
  const double height = 3.5 * a * a + a;
  return height > 70'001.25 && height < 70'001.26;
}

bool map_numbers(const Table& a) {
  const auto first = a.find(8080);
  const auto second = a.find(-31'337);
  return first != a.end() && first->second == 424'242 && second != a.end() &&
         second->second == 99'001;
}

bool length_exact(const Text& a, const Ints& b) { return a.size() == 173 && b.size() == 41; }
bool length_records(const Bytes& a) {
  if (a.size() < 2 || big_endian(a, 0, 2) != a.size()) return false;
  unsigned wanted = 0x41;
  for (std::size_t at = 2; at + 2 <= a.size(); at += 2U + a[at + 1]) {
    if (a[at] != wanted || a[at + 1] < 3) return false;
    if (++wanted == 0x45) return at + 2 + a[at + 1] == a.size();
  }
  return false;
}
bool checksum_sum(const Bytes& a) {
  if (a.size() < 10) return false;
  if (std::accumulate(a.begin() + 2, a.end(), 0U) != big_endian(a, 0, 2)) return false;
  return big_endian(a, 2, 4) == 0x50494E47 && a[6] == 0x99;
}
bool checksum_crc(const Bytes& a) {
  if (a.size() < 12) return false;
  std::uint32_t crc = ~0U;
  for (std::size_t at = 0; at + 4 < a.size(); ++at) {
    crc ^= a[at];
    for (int bit = 0; bit < 8; ++bit) crc = crc >> 1U ^ (0xEDB88320 & (0 - (crc & 1U)));
  }
  return ~crc == big_endian(a, a.size() - 4, 4) && a[0] == 'G' && a[1] == 'O' && a[5] == 0xF7;
}

bool nesting_tree(const Tree& a) { return spine(a) >= 20; }

bool commands_lock(const Commands& a) {
  constexpr std::array<int, 14> code = {3, 1, 4, 1, 5, 2, 6, 5, 3, 5, 0, 7, 2, 4};
  std::size_t reached = 0;
  for (const auto& command : a) {
    reached = command.first % 8 == code[reached] ? reached + 1 : 0;
    if (reached == code.size()) return true;
  }
  return false;
}
bool commands_session(const Commands& a) {
  bool is_open = false;
  bool is_admin = false;
  std::int64_t balance = 0;
  int deposits = 0;
  for (const auto& [operation, argument] : a) {
    switch (operation % 5) {
      case 0:
        is_open = true;
        break;
      case 1:
        is_admin = is_open && argument == 902'144;
        break;
      case 2:
        if (!is_admin || argument <= 0 || argument > 1000) break;
        balance += argument;
        ++deposits;
        break;
      case 3:
        is_open = is_admin = false;
        break;
      default:
        if (!is_open && deposits >= 3 && balance == 2718) return true;
    }
  }
  return false;
}

bool total_ints(const Ints& a) {
  return a.size() >= 5 && std::accumulate(a.begin(), a.end(), std::int64_t{0}) == 9'876'543'210;
}
bool total_bytes(const Bytes& a) { return std::accumulate(a.begin(), a.end(), 0) == 31'415; }
bool total_two(const Shorts& a) {
  std::int64_t gains = 0;
  std::int64_t losses = 0;
  for (const std::int16_t each : a) (each > 0 ? gains : losses) += each;
  return gains == 100'001 && losses == -54'321;
}

}  // namespace puzzles
