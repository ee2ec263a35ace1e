#include <algorithm>
#include <cctype>
#include <map>
#include <numeric>
#include <set>

#include "assay/base/text.hpp"
#include "claims.hpp"

namespace claims {

std::vector<Claim> pruning_set() {
  return {
      claim("a remainder is a valid bucket", [](int hash, Int<1, 64> n) { return hash % n >= 0; }),
      claim(
          "an offset plus a size never wraps to zero",
          [](std::uint32_t offset, std::uint32_t size) { return size == 0 || offset + size != 0; }),
      claim("seconds fit an int as milliseconds",
            [](Int<0, 3'000'000> seconds) { return Wide{seconds} * 1000 <= INT32_MAX; }),
      claim("the last page is never empty",
            [](Int<1, 10'000> items, Int<10, 100> page) { return items % page != 0; }),
      claim("an id survives a double",
            [](Wide drawn) {
              const Wide id = drawn / 4;
              return id == static_cast<Wide>(static_cast<double>(id));
            }),
      claim("three sides never make a flat triangle",
            [](Int<1, 500> a, Int<1, 500> b, Int<1, 500> c) {
              return 2 * std::max({a.value, b.value, c.value}) != a + b + c;
            }),
      claim("a wrapped angle is under a turn",
            [](double angle) {
              const double rest = std::fmod(angle, 360);
              return !std::isfinite(angle) || (rest < 0 ? rest + 360 : rest) < 360;
            }),
      claim("a value's bin is in the histogram",
            [](Real<2> x) { return static_cast<int>(x / 100 * 16) < 16; }),
      claim("both ways of rounding agree",
            [](Real<3> x) { return std::round(x) == std::nearbyint(x); }),
      claim("samples have a spread to scale by",
            [](const std::vector<double>& xs) {
              return xs.size() < 3 || std::ranges::min(xs) != std::ranges::max(xs);
            }),
      claim("the second largest is below the largest",
            [](Ints xs) {
              std::ranges::sort(xs, std::greater());
              return xs.size() < 5 || xs[0] > xs[1] || xs[0] == xs.back();
            }),
      claim("-1 can mark the end of a list",
            [](const Ints& xs) { return xs.size() < 8 || xs.back() != -1; }),
      claim("differences of neighbours fit an int",
            [](const Ints& xs) {
              return std::ranges::adjacent_find(
                         xs, [](Wide a, Wide b) { return b - a > INT32_MAX; }) == xs.end();
            }),
      claim("a list never starts with the whole of another",
            [](const Ints& a, const Ints& b) {
              return b.size() < 2 || a.size() <= b.size() ||
                     !std::equal(b.begin(), b.end(), a.begin());
            }),
      claim("a table has no row twice",
            [](const std::vector<Ints>& rows) {
              return std::ranges::none_of(rows, [&](const Ints& row) {
                return row.size() > 1 && std::ranges::count(rows, row) > 1;
              });
            }),
      claim("a payload never starts with its own length",
            [](const Bytes& data) { return data.size() < 3 || data[0] != data.size() - 1; }),
      claim("a number's bytes have no two leading zeros",
            [](const Bytes& data) {
              return data.size() < 4 || data[0] != 0 || data[1] != 0 || data.back() == 0;
            }),
      claim("text has no Windows line end",
            [](const Text& text) { return text.find("\r\n") == Text::npos; }),
      claim("a value is never quoted already",
            [](const Text& text) {
              return text.size() < 2 || text.front() != '"' || text.back() != '"';
            }),
      claim("a name with a dot has a stem",
            [](const Text& name) { return name.size() < 2 || name.rfind('.') != 0; }),
      claim("a percent sign never looks like an escape",
            [](const Text& text) {
              const std::size_t at = text.find('%');
              return at == Text::npos || at + 2 >= text.size() ||
                     std::isxdigit(text[at + 1] & 0x7F) == 0 ||
                     std::isxdigit(text[at + 2] & 0x7F) == 0;
            }),
      claim("no key is a word of YAML",
            [](const std::map<Text, int>& map) {
              return !map.contains("true") && !map.contains("null") && !map.contains("no");
            }),
  };
}

}  // namespace claims
