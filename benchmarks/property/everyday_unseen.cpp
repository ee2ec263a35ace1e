#include <algorithm>
#include <numeric>

#include "everyday.hpp"

namespace everyday {

std::vector<Problem> unseen_set() {
  using Task = std::pair<Int<0, 5>, Text>;
  using Point = std::pair<Int<-100, 100>, Int<-100, 100>>;
  using Write = std::pair<Int<0, 7>, std::optional<int>>;
  using Stock = std::map<int, Int<0, 1000>>;
  return {
      problem("one pass of a bubble sort is too few", {{0, 0, -1}},
              [](Ints xs) {
                for (std::size_t at = 1; at < xs.size(); ++at) {
                  if (xs[at] < xs[at - 1]) std::swap(xs[at], xs[at - 1]);
                }
                return !std::ranges::is_sorted(xs);
              }),
      problem("a merge drops what both lists have twice", {{0, 0}, {0, 0}},
              [](const Ints& a, const Ints& b) {
                return std::ranges::any_of(a, [&](int x) {
                  return std::ranges::count(a, x) > 1 && std::ranges::count(b, x) > 1;
                });
              }),
      problem("the best trade is not from the lowest price", {{1, 3, 0}},
              [](const std::vector<unsigned>& prices) {
                const auto lowest = std::ranges::min_element(prices);
                for (auto buy = prices.begin(); buy < lowest; ++buy) {
                  const unsigned gain = *std::max_element(buy, lowest) - *buy;
                  if (gain > 1 && gain > *std::max_element(lowest, prices.end()) - *lowest) {
                    return true;
                  }
                }
                return false;
              }),
      problem("a window of three passes a limit", {{0, 0, 1000}},
              [](const Ints& xs) {
                for (std::size_t at = 2; at < xs.size(); ++at) {
                  if (Wide{xs[at - 2]} + xs[at - 1] + xs[at] >= 1000) return true;
                }
                return false;
              }),
      problem("a rotation by more than the length", {{0, 1}, {3}},
              [](const Ints& xs, Int<0, 200> by) {
                return !xs.empty() && by > std::ssize(xs) &&
                       xs[static_cast<std::size_t>(by) % xs.size()] != xs[0];
              }),
      problem("a mean is rounded twice", {1, 1},
              [](int a, int b) { return a / 2 + b / 2 != (Wide{a} + b) / 2; }),
      problem(
          "a backoff overflows", {{2048}, {20}},
          [](Int<1, 10'000> base, Int<0, 20> tries) { return Wide{base} << tries > INT32_MAX; }),
      problem("a month has no 31st", {{4}, {31}},
              [](Int<1, 12> month, Int<1, 31> day) {
                return day == 31 && (month == 4 || month == 6 || month == 9 || month == 11);
              }),
      problem("a slice ends past a large buffer", {{256}, {1}, {256}},
              [](Int<0, 4096> size, Int<0, 4096> from, Int<0, 4096> count) {
                return size >= 256 && from < size && count <= size && from + count > size;
              }),
      problem("a path turns clockwise", {{{{0}, {0}}, {{0}, {1}}, {{1}, {0}}}},
              [](const std::vector<Point>& path) {
                for (std::size_t at = 2; at < path.size(); ++at) {
                  const auto [x, y] = path[at - 2];
                  if ((path[at - 1].first - x) * (path[at].second - y) <
                      (path[at - 1].second - y) * (path[at].first - x)) {
                    return true;
                  }
                }
                return false;
              }),
      problem(
          "a temperature is truncated towards zero", {-0.5},
          [](double degrees) { return degrees < 0 && std::floor(degrees) < std::trunc(degrees); }),
      problem(
          "a speed is too high", {{100}, {1}},
          [](Real<4> metres, Real<2> seconds) { return seconds >= 1 && metres >= 100 * seconds; }),
      problem("an outlier is twice the rest", {{{1}, {1}, {4}}},
              [](const std::vector<Real<3>>& xs) {
                if (xs.size() < 3 || std::ranges::min(xs, std::less<double>()) < 1) return false;
                const double most = std::ranges::max(xs, std::less<double>());
                return most >= 2 * (std::accumulate(xs.begin(), xs.end(), 0.0) - most);
              }),
      problem("a name has two dots and a stem", {"a.."},
              [](const Text& name) { return std::ranges::count(name, '.') > 1 && name[0] != '.'; }),
      problem("a second line is longer than the first", {"a\naa"},
              [](const Text& text) {
                const std::size_t first = text.find('\n');
                return first != Text::npos && first > 0 &&
                       std::min(text.find('\n', first + 1), text.size()) > 2 * first + 1;
              }),
      problem("a pattern occurs twice", {"aa", "a"},
              [](const Text& text, const Text& pattern) {
                return !pattern.empty() && text.find(pattern) != text.rfind(pattern);
              }),
      problem("equal priorities lose their order", {{{{0}, "a"}, {{0}, ""}}},
              [](const std::vector<Task>& tasks) {
                return std::ranges::adjacent_find(tasks, [](const Task& a, const Task& b) {
                         return a.first == b.first && b.second < a.second;
                       }) != tasks.end();
              }),
      problem("a slot is written, cleared and written", {{{{0}, 0}, {{0}, std::nullopt}, {{0}, 1}}},
              [](const std::vector<Write>& writes) {
                std::map<int, int> live;
                std::map<int, int> stale;
                for (const auto& [slot, value] : writes) {
                  if (value && stale.contains(slot) && stale[slot] != *value) return true;
                  if (value) live[slot] = *value;
                  if (!value && live.contains(slot)) stale[slot] = live[slot];
                }
                return false;
              }),
      problem("an order takes more than is in stock", {{{0, {1}}}, {{0, {2}}}},
              [](const Stock& stock, const Stock& order) {
                return std::ranges::any_of(order, [&](const auto& line) {
                  const auto found = stock.find(line.first);
                  return found != stock.end() && found->second > 0 && found->second < line.second;
                });
              }),
      problem(
          "a two-byte length has its top bit set", {{0, 128, 0, 1}},
          [](const Bytes& data) { return data.size() >= 4 && data[1] >= 0x80 && data[3] != 0; }),
  };
}

}  // namespace everyday
