#include <algorithm>
#include <bit>
#include <cctype>
#include <map>
#include <numeric>
#include <set>

#include "assay/base/text.hpp"
#include "claims.hpp"

namespace claims {

std::vector<Claim> unseen_set() {
  return {
      claim("an absolute value is not negative",
            [](std::int16_t n) { return static_cast<std::int16_t>(std::abs(n)) >= 0; }),
      claim("a deadline is after its start",
            [](std::uint32_t now, Int<1, 60'000> wait) {
              return now + static_cast<std::uint32_t>(wait.value) > now;
            }),
      claim("a pixel count fits an int",
            [](Int<1, 50'000> width, Int<1, 50'000> height) {
              return Wide{width} * height <= INT32_MAX;
            }),
      claim("division rounds down", [](int n, Int<1, 100> by) { return Wide{n / by} * by <= n; }),
      claim("only powers of two lose their one bit",
            [](std::uint64_t n) { return ((n & (n - 1)) == 0) == std::has_single_bit(n); }),
      claim("a sequence number never jumps by just half",
            [](std::uint16_t a, std::uint16_t b) {
              return static_cast<std::uint16_t>(a - b) != 32'768;
            }),
      claim("a transfer never empties an account",
            [](Int<1, 100'000> balance, Int<1, 100'000> amount, Int<0, 50> fee) {
              return fee == 0 || amount + fee != balance;
            }),
      claim("no twelve-hour clock shows 0:00",
            [](Int<0, 23> hour, Int<0, 59> minute) { return hour % 12 != 0 || minute != 0; }),
      claim("addition is associative",
            [](Real<3> a, Real<3> b, Real<3> c) { return (a + b) + c == a + (b + c); }),
      claim("a reciprocal is finite", [](double x) { return x == 0 || !std::isinf(1 / x); }),
      claim("a hypotenuse needs no scaling",
            [](float x, float y) {
              return !std::isfinite(std::hypot(x, y)) || std::isfinite(x * x + y * y);
            }),
      claim("a probability's logarithm is below zero",
            [](Real<0> share) { return std::log(share) < 0; }),
      claim("the order of a sum does not matter",
            [](const std::vector<Real<2>>& xs) {
              return std::accumulate(xs.begin(), xs.end(), 0.0) ==
                     std::accumulate(xs.rbegin(), xs.rend(), 0.0);
            }),
      claim("the least is never both first and last",
            [](const Ints& xs) {
              return xs.size() < 5 || xs.front() != xs.back() ||
                     xs.front() != std::ranges::min(xs) || xs.front() == std::ranges::max(xs);
            }),
      claim("a batch of 100 leaves no single item over",
            [](const Ints& xs) { return xs.size() < 2 || xs.size() % 100 != 1; }),
      claim("no pair adds up to the target",
            [](const Ints& xs, int target) {
              return target < 100 || std::ranges::adjacent_find(xs, [&](Wide a, Wide b) {
                                       return a != 0 && b != 0 && a + b == target;
                                     }) == xs.end();
            }),
      claim("two lists to be zipped never differ by one item",
            [](const Ints& a, const Ints& b) { return a.size() < 8 || b.size() != a.size() + 1; }),
      claim("a set of ids has a gap",
            [](const std::set<int>& ids) {
              return ids.size() < 4 || Wide{*ids.rbegin()} - *ids.begin() >= std::ssize(ids);
            }),
      claim("a map's values are not all the default",
            [](const std::map<Text, int>& map) {
              return map.size() < 3 ||
                     std::ranges::any_of(map, [](const auto& entry) { return entry.second != 0; });
            }),
      claim("a varint ends within ten bytes",
            [](const Bytes& data) {
              return data.size() < 10 ||
                     std::any_of(data.begin(), data.begin() + 10, [](int b) { return b < 0x80; });
            }),
      claim("a list of fields never ends in an empty one",
            [](const Text& line) { return line.size() < 2 || line.back() != ','; }),
      claim("a character is never negative",
            [](const Text& text) {
              return std::ranges::none_of(text, [](char unit) { return (unit & 0x80) != 0; });
            }),
      claim("an argument never looks like an option",
            [](const Text& word) { return !word.starts_with("--"); }),
      claim("a string never holds the end of a comment",
            [](const Text& text) { return text.find("*/") == Text::npos; }),
      claim("trimming never makes two names equal",
            [](const std::vector<Text>& names) {
              std::set<Text> trimmed;
              for (const Text& name : names) trimmed.emplace(assay::detail::trim(name));
              return trimmed.size() == std::set(names.begin(), names.end()).size();
            }),
  };
}

}  // namespace claims
