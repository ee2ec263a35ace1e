#include <algorithm>
#include <cctype>
#include <map>
#include <numeric>
#include <set>

#include "assay/base/text.hpp"
#include "claims.hpp"

namespace claims {

std::vector<Claim> second_pruning_set() {
  return {
      claim("rounding up a division by adding never wraps",
            [](std::uint32_t n, Int<1, 4096> block) {
              const auto size = static_cast<std::uint32_t>(block.value);
              return (n + size - 1) / size == n / size + (n % size != 0 ? 1 : 0);
            }),
      claim("a range's size fits an int",
            [](int low, int high) { return Wide{high} - low + 1 != Wide{1} << 32U; }),
      claim("a shift halves as division does", [](int n) { return n >> 1 == n / 2; }),
      claim("a short's negation is a short",
            [](short n, short scale) { return n * scale != 32'768; }),
      claim("a port is never the last",
            [](Text host, std::uint16_t port) { return host.empty() || port != 65'535; }),
      claim("a percentage never rounds up to 100",
            [](Int<0, 5000> done, Int<1, 5000> total) {
              return done >= total || std::lround(100.0 * done / total) < 100;
            }),
      claim("boxes that share an edge are apart",
            [](Int<0, 1000> x, Int<1, 1000> width, Int<0, 1000> other) {
              return x + width != other;
            }),
      claim("no version part has three nines",
            [](Int<0, 2000> major, Int<0, 2000> minor) { return major == 0 || minor != 999; }),
      claim("a midpoint lies between",
            [](double a, double b) {
              return !std::isfinite(a) || !std::isfinite(b) || (a + b) / 2 <= std::max(a, b);
            }),
      claim("interpolating to the end gives the end",
            [](Real<2> a, Real<2> b) { return a + (b - a) == b; }),
      claim("adding one changes a float",
            [](float x) { return !(std::fabs(x) < 1e9F) || x + 1 != x; }),
      claim("a normalised vector is finite",
            [](Real<3> x, Real<3> y) { return (x == 0 && y == 0) || x * x + y * y > 0; }),
      claim("weights never total zero",
            [](const std::vector<double>& weights) {
              return weights.empty() || std::ranges::count(weights, 0.0) > 0 ||
                     std::accumulate(weights.begin(), weights.end(), 0.0) != 0;
            }),
      claim("unique removes every duplicate",
            [](Ints xs) {
              xs.erase(std::unique(xs.begin(), xs.end()), xs.end());
              return std::set(xs.begin(), xs.end()).size() == xs.size();
            }),
      claim("a quicksort's pivot is never always worst",
            [](const Ints& xs) { return xs.size() < 50 || !std::ranges::is_sorted(xs); }),
      claim("a largest sum may start from zero",
            [](const Ints& xs) { return xs.size() < 6 || std::ranges::max(xs) >= 0; }),
      claim("a ring of 128 is never exactly full",
            [](const std::vector<std::pair<bool, int>>& steps) { return steps.size() != 128; }),
      claim("a list is no rotation of itself",
            [](const Ints& xs) {
              return xs.size() < 4 || xs[0] == xs[1] ||
                     !std::equal(xs.begin() + 2, xs.end(), xs.begin());
            }),
      claim("merged lists have no tie at the end",
            [](const Ints& a, const Ints& b) {
              return a.size() < 3 || b.size() < 3 || a == b ||
                     std::ranges::max(a) != std::ranges::max(b);
            }),
      claim("a batch has no empty list in its middle",
            [](const std::vector<Ints>& lists) {
              return lists.size() < 3 || lists.front().empty() || lists.back().empty() ||
                     std::ranges::count(lists, Ints()) == 0;
            }),
      claim("a map's key is never its own value",
            [](const std::map<int, int>& map) {
              return std::ranges::none_of(map, [](const auto& entry) {
                return entry.first == entry.second && entry.first > 100;
              });
            }),
      claim("a byte checksum tells order",
            [](const Bytes& a) {
              return a.size() < 2 || a.front() == a.back() ||
                     std::accumulate(a.begin(), a.end(), 0) % 256 != 0;
            }),
      claim("a frame never has its escape last",
            [](const Bytes& frame) {
              return frame.size() < 2 || frame.back() != 0xFF || frame[frame.size() - 2] != 0xFF;
            }),
      claim("a C string is as long as its text",
            [](const Text& text) { return text.find('\0') == Text::npos; }),
      claim("a word is never only spaces",
            [](const Text& text) { return text.size() < 3 || !assay::detail::trim(text).empty(); }),
      claim("replacing once removes a pattern",
            [](const Text& text) {
              return assay::detail::replace_all(text, "//", "/").find("//") == Text::npos;
            }),
      claim("keys differ by more than case",
            [](const std::set<Text>& keys) {
              std::set<Text> lowered;
              return std::ranges::all_of(keys, [&](Text key) {
                for (char& unit : key)
                  unit = static_cast<char>(std::tolower(static_cast<unsigned char>(unit)));
                return lowered.insert(key).second;
              });
            }),
      claim("joined pairs are told apart",
            [](const Text& a, const Text& b) {
              return a.empty() || b.empty() || a == b || a + b != b + a;
            }),
      claim(
          "a value has no second equals sign",
          [](const Text& line) { return std::ranges::count(line, '=') < 2 || line.back() != '='; }),
      claim("a run count is one digit",
            [](const Text& text) {
              return text.empty() || std::search_n(text.begin(), text.end(), 10,
                                                   text[text.size() / 2]) == text.end();
            }),
  };
}

}  // namespace claims
