#include <algorithm>
#include <climits>
#include <map>
#include <numeric>
#include <set>

#include "claims.hpp"

namespace claims {

std::vector<Claim> tuning_set() {
  return {
      claim("a mean lies between the least and the most",
            [](const std::vector<Real<3>>& xs) {
              if (xs.empty()) return true;
              const std::vector<double> all(xs.begin(), xs.end());
              const double mean =
                  std::accumulate(all.begin(), all.end(), 0.0) / static_cast<double>(all.size());
              return mean >= std::ranges::min(all) && mean <= std::ranges::max(all);
            }),
      claim("a real is under 1e20 or over 1e90", [](Real<100> x) { return x < 1e20 || x > 1e90; }),
      claim("a quotient fits", [](int a, int b) { return a != INT_MIN || b != -1; }),
      claim("no list fills whole blocks of 64",
            [](const Ints& xs) { return xs.empty() || xs.size() % 64 != 0; }),
      claim("a length fits a byte", [](const Text& text) { return text.size() < 256; }),
      claim("no text just fills 32 bytes", [](const Text& text) { return text.size() != 32; }),
      claim("large numbers never cancel",
            [](int a, int b) { return std::int64_t{a} + b != 0 || std::abs(b / 2) < 50; }),
      claim("no side is the sum of the others",
            [](Int<1, 100'000> a, Int<1, 100'000> b, Int<1, 100'000> c) { return a + b != c; }),
      claim("an index is never the size",
            [](const Ints& xs, Int<0, 1000> at) { return xs.size() < 5 || std::ssize(xs) != at; }),
      claim("two long lists differ in length",
            [](const Ints& a, const Ints& b) {
              return a.size() < 8 || a.size() != b.size() || a == b;
            }),
      claim("no varied list is a palindrome",
            [](const Ints& xs) {
              return std::set(xs.begin(), xs.end()).size() < 3 ||
                     !std::equal(xs.begin(), xs.end(), xs.rbegin());
            }),
      claim("no five items count upwards",
            [](const Ints& xs) {
              std::size_t run = 0;
              for (std::size_t at = 1; at < xs.size() && run < 4; ++at)
                run = xs[at] == std::int64_t{xs[at - 1]} + 1 ? run + 1 : 0;
              return run < 4;
            }),
      claim("the most occurs once",
            [](const Ints& xs) {
              return xs.size() < 4 || std::ranges::count(xs, std::ranges::max(xs)) == 1 ||
                     std::ranges::max(xs) < 1000;
            }),
      claim("each fourth year is a leap year",
            [](Int<1600, 2400> year) { return year % 100 != 0 || year % 400 == 0; }),
      claim("intervals that touch do not occur",
            [](int a, int b, int c, int d) { return !(a < b && b == c && c < d); }),
      claim("a text has no other case",
            [](const Text& a, const Text& b) {
              return a == b || !std::ranges::equal(a, b, [](char x, char y) {
                       return std::tolower(x & 0x7F) == std::tolower(y & 0x7F);
                     });
            }),
      claim("no key is a proper prefix of another",
            [](const std::map<Text, int>& map) {
              return std::ranges::adjacent_find(map, [](const auto& a, const auto& b) {
                       return a.first.size() > 2 && b.first.starts_with(a.first);
                     }) == map.end();
            }),
      claim("digits fit an int",
            [](const Text& text) {
              return text.size() < 11 || text.find_first_not_of("0123456789") != Text::npos;
            }),
      claim("adding a half rounds",
            [](double x) { return !(std::fabs(x) < 1e9) || std::floor(x + 0.5) == std::round(x); }),
      claim("near reals are equal",
            [](double a, double b) { return a == b || !(std::fabs(a - b) < 1e-9 * std::fabs(a)); }),
      claim("cents survive a double",
            [](Real<4> x) {
              return std::round(x * 100) / 100 != x || std::trunc(x * 100) == std::round(x * 100);
            }),
      claim("a size in KiB is under 1024",
            [](std::uint32_t n) { return n >= 1U << 20U || (n + 512) / 1024 < 1024; }),
      claim("a run of bytes is under 128",
            [](const std::vector<std::uint8_t>& xs) {
              return xs.empty() || std::search_n(xs.begin(), xs.end(), 128, xs.back()) == xs.end();
            }),
      claim("a matrix is never square",
            [](const std::vector<Ints>& rows) {
              return rows.size() < 3 || std::ranges::any_of(rows, [&](const Ints& row) {
                       return row.size() != rows.size();
                     });
            }),
      claim("a long list never sums to zero",
            [](const Ints& xs) {
              return std::set(xs.begin(), xs.end()).size() < 4 ||
                     std::accumulate(xs.begin(), xs.end(), std::int64_t{0}) != 0;
            }),
      claim("one list is no shuffle of another",
            [](const Ints& a, const Ints& b) {
              return a.size() < 3 || a == b || !std::ranges::is_permutation(a, b);
            }),
      claim("a page never ends the data",
            [](Int<1, 1'000'000> total, Int<10, 1000> page) { return total % page != 0; }),
      claim("a shift is under the width",
            [](std::uint64_t bits, Int<0, 64> shift) { return shift < 64 || bits == 0; }),
  };
}

}  // namespace claims
