#include <algorithm>
#include <climits>
#include <cstdlib>
#include <map>
#include <numeric>
#include <set>

#include "assay/base/text.hpp"
#include "claims.hpp"

namespace claims {

std::vector<Claim> second_tuning_set() {
  using Reals = std::vector<double>;
  return {
      claim("a difference orders two ints",
            [](int a, int b) {
              return (static_cast<int>(static_cast<unsigned>(a) - static_cast<unsigned>(b)) < 0) ==
                     (a < b);
            }),
      claim("rounding up to a power of two is strict",
            [](std::uint32_t n) { return n < 64 || (n & (n - 1)) != 0; }),
      claim("log10 counts digits",
            [](std::uint64_t n) {
              return n == 0 || std::to_string(n).size() ==
                                   static_cast<std::size_t>(std::log10(static_cast<double>(n))) + 1;
            }),
      claim("a float keeps a short product",
            [](short a, short b) { return static_cast<int>(static_cast<float>(a * b)) == a * b; }),
      claim("a clamp's three arguments differ",
            [](int x, int low, int high) { return !(low == high && x > high && low > 10); }),
      claim("no day is the 29th of February",
            [](Int<1, 12> month, Int<1, 31> day) { return month != 2 || day != 29; }),
      claim("no time is a whole hour past noon",
            [](Int<0, 86'399> seconds) { return seconds <= 43'200 || seconds % 3600 != 0; }),
      claim("no point lies on a diagonal",
            [](Int<-500, 500> x, Int<-500, 500> y) { return std::abs(x) < 20 || x != -y; }),
      claim(
          "three points are never in a line",
          [](Int<-99, 99> a, Int<-99, 99> b, Int<-99, 99> c) { return a == b || b - a != c - b; }),
      claim(
          "six digits print a real",
          [](Real<6> x) { return std::strtod(std::to_string(x).c_str(), nullptr) != 0 || x == 0; }),
      claim("a square has a root",
            [](double x) { return !std::isfinite(x) || std::sqrt(x * x) == std::fabs(x); }),
      claim("a variance is not negative",
            [](const std::vector<Real<9>>& xs) {
              double sum = 0;
              double squares = 0;
              for (const double x : xs) {
                sum += x;
                squares += x * x;
              }
              return squares * static_cast<double>(xs.size()) >= sum * sum;
            }),
      claim("equal reals have one sign",
            [](const Reals& xs) {
              return std::ranges::adjacent_find(xs, [](double a, double b) {
                       return a == b && std::signbit(a) != std::signbit(b);
                     }) == xs.end();
            }),
      claim("a real fits a 64-bit integer", [](double x) { return x != 0x1p63; }),
      claim("no long list is sorted backwards",
            [](const Ints& xs) {
              return xs.size() < 20 ||
                     std::ranges::adjacent_find(xs, std::less_equal()) != xs.end();
            }),
      claim("a varied list has no majority",
            [](const Ints& xs) {
              return std::set(xs.begin(), xs.end()).size() < 3 || xs.size() < 9 ||
                     2 * std::ranges::count(xs, xs[xs.size() / 2]) <= std::ssize(xs);
            }),
      claim("a key is never just past the most",
            [](const Ints& xs, int key) {
              return xs.size() < 4 || std::int64_t{std::ranges::max(xs)} + 1 != key;
            }),
      claim("two sets share nothing large",
            [](const std::set<int>& a, const std::set<int>& b) {
              return a == b ||
                     std::ranges::none_of(a, [&](int x) { return x > 1000 && b.contains(x); });
            }),
      claim("a map can be inverted",
            [](const std::map<int, Text>& map) {
              std::set<Text> values;
              return std::ranges::all_of(map, [&](const auto& entry) {
                return entry.second.size() < 4 || values.insert(entry.second).second;
              });
            }),
      claim("a window never takes a whole list",
            [](const Ints& xs, Int<1, 300> window) {
              return xs.size() < 10 || std::ssize(xs) % window != 0 || window < 10;
            }),
      claim("base64 lines never end the data",
            [](const Bytes& bytes) { return bytes.empty() || bytes.size() % 57 != 0; }),
      claim("no block ends as its padding does",
            [](const Bytes& bytes) {
              return bytes.size() % 16 != 0 || bytes.empty() || bytes.back() > 16;
            }),
      claim("a needle never overlaps itself",
            [](const Text& text, const Text& needle) {
              const std::size_t at = text.find(needle);
              return needle.size() < 2 || at == Text::npos ||
                     text.compare(at + 1, needle.size(), needle) != 0;
            }),
      claim("splitting undoes joining",
            [](const std::vector<Text>& fields) {
              return fields.empty() ||
                     std::ranges::equal(assay::detail::split(assay::detail::join(fields, "|"), '|'),
                                        fields);
            }),
      claim("a number is spelled one way",
            [](const Text& text) {
              const auto number = assay::detail::parse_unsigned(text);
              return !number || std::to_string(*number) == text;
            }),
      claim("no path ends by going up", [](const Text& path) { return !path.ends_with("/.."); }),
      claim("a line never ends in a backslash",
            [](const Text& text) { return text.find("\\\n") == Text::npos; }),
      claim("no text starts with a byte-order mark",
            [](const Text& text) { return !text.starts_with("\xEF\xBB\xBF"); }),
  };
}

}  // namespace claims
