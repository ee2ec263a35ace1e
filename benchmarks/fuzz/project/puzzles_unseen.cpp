// Puzzles after everyday code, written when the search was finished. Nothing may be tuned on them.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <string_view>

#include "puzzles.hpp"

namespace puzzles {

bool unseen_address(const Text& a) {
  std::array<unsigned, 4> parts = {};
  std::size_t part = 0;
  for (const char unit : a) {
    if (unit == '.' && part < 3) {
      ++part;
    } else if (unit >= '0' && unit <= '9' && parts[part] < 26) {
      parts[part] = 10 * parts[part] + static_cast<unsigned>(unit - '0');
    } else {
      return false;
    }
  }
  return parts[0] == 172 && parts[1] >> 4U == 1 && parts[2] == 200 && parts[3] == 255;
}

// The day on which a 32-bit count of seconds ends.
bool unseen_date(int a, int b, int c) {
  if (a < 1970 || a > 9999 || b < 1 || b > 12 || c < 1 || c > 31) return false;
  const int year = b <= 2 ? a - 1 : a;
  const int day_of_year = (153 * (b > 2 ? b - 3 : b + 9) + 2) / 5 + c - 1;
  return 365 * year + year / 4 - year / 100 + year / 400 + day_of_year - 719'468 == 24'855;
}

bool unseen_query(const Text& a) {
  Headers fields;
  for (std::string_view rest = a; !rest.empty();) {
    const std::string_view field = rest.substr(0, rest.find('&'));
    rest.remove_prefix(std::min(rest.size(), field.size() + 1));
    const std::size_t equals = field.find('=');
    if (equals == Text::npos) return false;
    fields[Text(field.substr(0, equals))] = field.substr(equals + 1);
  }
  return fields["sort"] == "desc" && fields["limit"] == "0";
}

bool unseen_base64(const Text& a) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  Text decoded;
  unsigned bits = 0;
  unsigned count = 0;
  for (const char unit : a) {
    const std::size_t digit = digits.find(unit);
    if (digit == Text::npos) return false;
    bits = bits << 6U | static_cast<unsigned>(digit);
    if ((count += 6) >= 8) decoded += static_cast<char>(bits >> (count -= 8));
  }
  return decoded.starts_with("admin:");
}

bool unseen_varint(const Bytes& a) {
  std::uint64_t value = 0;
  for (std::size_t at = 0; at < a.size() && at < 9; ++at) {
    value |= std::uint64_t{a[at] & 0x7FU} << 7 * at;
    if (a[at] < 0x80) return value == 86'400'000'123;
  }
  return false;
}

// Chunks of a tag, a length and a body, of which the data must follow the format.
bool unseen_chunk(const Bytes& a) {
  bool is_stereo = false;
  for (std::size_t at = 0; at + 6 <= a.size();) {
    const std::size_t size = a[at + 4] + std::size_t{256} * a[at + 5];
    if (size > a.size() - at - 6) return false;
    if (std::memcmp(&a[at], "fmt ", 4) == 0) is_stereo = size == 4 && a[at + 8] == 2;
    if (std::memcmp(&a[at], "data", 4) == 0) return is_stereo && size % 4 == 3;
    at += 6 + size;
  }
  return false;
}

bool unseen_fletcher(const Bytes& a) {
  if (a.size() < 8) return false;
  unsigned low = 0;
  unsigned high = 0;
  for (std::size_t at = 0; at + 2 < a.size(); ++at) {
    low = (low + a[at]) % 255;
    high = (high + low) % 255;
  }
  return a[a.size() - 2] == low && a.back() == high && a[0] == 0xB5 && a[1] == 0x62 && a[2] == 6;
}

// Reverse Polish notation, with single digits.
bool unseen_calculator(const Text& a) {
  std::vector<std::uint32_t> stack;
  for (const char unit : a) {
    if (unit >= '0' && unit <= '9') {
      stack.push_back(static_cast<std::uint32_t>(unit - '0'));
      continue;
    }
    if (stack.size() < 2 || (unit != '+' && unit != '*')) return false;
    const std::uint32_t right = stack.back();
    stack.pop_back();
    stack.back() = unit == '+' ? stack.back() + right : stack.back() * right;
  }
  return stack.size() == 1 && stack[0] == 2027;
}

bool unseen_circle(double a, double b) { return std::hypot(a - 310.5, b + 77.25) < 0.01; }

bool unseen_rising(const Ints& a) {
  if (a.size() < 10 || a[0] < 5000) return false;
  for (std::size_t at = 1; at < a.size(); ++at) {
    if (a[at] / 2 < a[at - 1]) return false;
  }
  return true;
}

// A refund of a charge that was made before the account was frozen and thawed.
bool unseen_bank(const Commands& a) {
  std::int64_t balance = 0;
  int charge = 0;
  int thaws = 0;
  bool is_frozen = false;
  for (const auto& [operation, amount] : a) {
    if (amount <= 0 || amount > 1'000'000) return false;
    if (operation % 5 == 0 && !is_frozen) balance += amount;
    if (operation % 5 == 1 && !is_frozen && amount == balance && amount > 50'000) {
      balance = thaws = 0;
      charge = amount;
    }
    if (operation % 5 == 2) is_frozen = true;
    if (operation % 5 == 3 && is_frozen && amount == 7291) {
      is_frozen = false;
      ++thaws;
    }
    if (operation % 5 == 4 && thaws > 0 && amount == charge) return true;
  }
  return false;
}

bool unseen_options(const Words& a) {
  int jobs = 1;
  bool is_dry = false;
  for (std::size_t at = 0; at < a.size(); ++at) {
    if (a[at] == "--dry-run") is_dry = true;
    if (a[at] == "--jobs" && at + 1 < a.size()) jobs = std::atoi(a[++at].c_str());
  }
  return is_dry && jobs == 4096;
}

}  // namespace puzzles
