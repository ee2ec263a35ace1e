#include <algorithm>
#include <numeric>

#include "everyday.hpp"

namespace everyday {

std::vector<Problem> pruning_set() {
  using Digit = Int<0, 9>;
  using Edge = std::pair<Digit, Digit>;
  using Order = std::pair<Int<1, 500>, Int<1, 20>>;
  using Step = std::pair<bool, Int<1, 100>>;
  using Named = std::map<Text, int>;
  return {
      problem("erasing in a loop skips an item", {{0, 1, 1}},
              [](const Ints& xs) {
                for (std::size_t at = 1; at + 1 < xs.size(); ++at) {
                  if (xs[at] % 2 != 0 && xs[at + 1] % 2 != 0) return true;
                }
                return false;
              }),
      problem("a search finds a later duplicate", {{0, 0, 0}, 0},
              [](Ints xs, int key) {
                std::ranges::sort(xs);
                const std::size_t middle = xs.size() / 2;
                return xs.size() > 2 && xs[middle] == key && xs[middle - 1] == key;
              }),
      problem("a total overflows", {{1, INT32_MAX}},
              [](const Ints& xs) {
                return std::accumulate(xs.begin(), xs.end(), Wide{0}) > INT32_MAX;
              }),
      problem("a peak between two valleys", {{0, -1, 0, -1, 0}},
              [](const Ints& xs) {
                int valleys = 0;
                for (std::size_t at = 1; at + 1 < xs.size(); ++at) {
                  valleys += xs[at] < xs[at - 1] && xs[at] < xs[at + 1] ? 1 : 0;
                }
                return valleys >= 2;
              }),
      problem("an index points at the largest item", {{0, 0, 1}, {2}},
              [](const Ints& xs, Int<0, 30> index) {
                return index >= 2 && std::ranges::max_element(xs) - xs.begin() == index &&
                       index < std::ssize(xs);
              }),
      problem("a cart passes its limit", {{{{1}, {1}}, {{500}, {20}}}},
              [](const std::vector<Order>& cart) {
                int total = 0;
                for (const auto& [price, count] : cart) total += price * count;
                return total > 10'000;
              }),
      problem("a balance dips after it was high",
              {{{true, {50}}, {true, {100}}, {false, {51}}, {false, {100}}}},
              [](const std::vector<Step>& steps) {
                int balance = 0;
                bool was_high = false;
                for (const auto& [adds, amount] : steps) {
                  balance += adds ? amount.value : -amount;
                  was_high = was_high || balance >= 150;
                  if (was_high && balance < 0) return true;
                }
                return false;
              }),
      problem("a node has two parents and a child", {{{{0}, {1}}, {{1}, {0}}, {{2}, {0}}}},
              [](const std::vector<Edge>& edges) {
                std::map<int, std::set<int>> parents;
                for (const auto& [from, to] : edges) {
                  if (from != to) parents[to].insert(from);
                }
                return std::ranges::any_of(edges, [&](const Edge& edge) {
                  return edge.first != edge.second && parents[edge.first].size() > 1;
                });
              }),
      problem("a meeting runs past midnight", {{21}, {1}, {180}},
              [](Int<0, 23> hour, Int<0, 59> minute, Int<1, 180> length) {
                return 60 * hour + minute + length > 1440;
              }),
      problem("a range lies just after another", {{0}, {100}, {101}},
              [](Int<0, 5000> from, Int<0, 5000> to, Int<0, 5000> next) {
                return to - from >= 100 && next > to && next - to < 50;
              }),
      problem("an image is large and wide", {{1415}, {707}},
              [](Int<1, 8000> width, Int<1, 8000> height) {
                return width * height > 1'000'000 && width > 2 * height;
              }),
      problem("an unaligned block crosses a page", {3841, 0},
              [](std::uint32_t address, std::uint8_t /*flags*/) {
                return address % 8 != 0 && address % 4096 + 256 > 4096;
              }),
      problem(
          "a discount is above a large price", {{100}, {101}},
          [](Real<4> price, Real<4> discount) { return price >= 100 && discount >= price + 1; }),
      problem("readings jump", {{0, 1000}},
              [](const std::vector<double>& xs) {
                return std::ranges::adjacent_find(xs, [](double a, double b) {
                         return std::isfinite(b - a) && b - a >= 1000;
                       }) != xs.end();
              }),
      problem("a comment sign inside quotes", {"\"#\""},
              [](const Text& line) {
                return line.find('"', line.find('#', line.find('"'))) != Text::npos;
              }),
      problem("a word is the end of a longer one", {{"a", "aa"}},
              [](const Words& words) {
                return std::ranges::any_of(words, [&](const Text& one) {
                  return !one.empty() && std::ranges::any_of(words, [&](const Text& other) {
                    return other != one && other.ends_with(one);
                  });
                });
              }),
      problem("joined fields outgrow a column", {{Text(20, 'a')}},
              [](const Words& fields) {
                std::size_t width = 0;
                for (const Text& field : fields) width += field.size();
                return width >= 20;
              }),
      problem("a rename hits a key in use", {{{"", 0}, {"a", 0}}, "", "a"},
              [](const Named& map, const Text& from, const Text& to) {
                return from != to && map.contains(from) && map.contains(to);
              }),
      problem("two sets overlap, and neither holds the other", {{0, 1}, {0, -1}},
              [](const std::set<int>& a, const std::set<int>& b) {
                const auto shared = std::ranges::count_if(a, [&](int x) { return b.contains(x); });
                return shared > 0 && shared < std::ssize(a) && shared < std::ssize(b);
              }),
      problem("a record's length runs past the data", {{1, 0, 1}},
              [](const Bytes& data) {
                if (data.empty() || data[0] == 0) return false;
                const std::size_t second = 1U + data[0];
                return second < data.size() && second + data[second] >= data.size();
              }),
      problem("a ragged table", {{{0, 0}, {0}}},
              [](const std::vector<Ints>& rows) {
                return std::ranges::any_of(rows, [&](const Ints& row) {
                  return !row.empty() && row.size() < rows[0].size();
                });
              }),
      problem("a gap between two readings", {{0, std::nullopt, 10}},
              [](const std::vector<std::optional<int>>& xs) {
                for (std::size_t at = 2; at < xs.size(); ++at) {
                  if (xs[at - 2] && !xs[at - 1] && xs[at] && Wide{*xs[at]} - *xs[at - 2] >= 10) {
                    return true;
                  }
                }
                return false;
              }),
      problem("three shares pass the whole", {{0}, {50}, {100}},
              [](Real<2> a, Real<2> b, Real<2> c) { return a + b + c >= 150; }),
      problem("an area is too large", {{100}, {1000}},
              [](Real<3> width, Real<3> height) { return width * height >= 100'000; }),
      problem("two places are close, and far out", {{100}, {101}},
              [](Real<4> a, Real<4> b) { return a >= 100 && b - a >= 1 && b - a < 20; }),
      problem("a dose for some days is too much", {{10}, {30}},
              [](Real<2> dose, Int<1, 30> days) { return dose * days >= 300; }),
      problem("a name and a host outgrow a field", {"", Text(12, 'a')},
              [](const Text& name, const Text& host) { return name.size() + host.size() >= 12; }),
      problem("a text has an odd number of bytes past four", {"aaaaa"},
              [](const Text& text) { return text.size() > 4 && text.size() % 2 == 1; }),
      problem("a cursor is on a negative item", {{-1}, {0}},
              [](const Ints& xs, Int<0, 40> at) {
                return at < std::ssize(xs) && xs[static_cast<std::size_t>(at)] < 0;
              }),
      problem("a parent comes after its child", {{{1}, {0}}},
              [](const std::vector<Digit>& parents) {
                for (std::size_t at = 0; at < parents.size(); ++at) {
                  const auto parent = static_cast<std::size_t>(parents[at]);
                  if (parent > at && parent < parents.size()) return true;
                }
                return false;
              }),
      problem("opens and closes cancel, three deep", {{true, true, true, false, false, false}},
              [](const std::vector<bool>& opens) {
                int depth = 0;
                int deepest = 0;
                for (const bool is_open : opens) {
                  depth += is_open ? 1 : -1;
                  if (depth < 0) return false;
                  deepest = std::max(deepest, depth);
                }
                return depth == 0 && deepest >= 3;
              }),
      problem("four different words", {{"", "a", "b", "c"}},
              [](const Words& words) { return std::set(words.begin(), words.end()).size() >= 4; }),
      problem("two times are close and out of order", {1001, 1000},
              [](Wide first, Wide second) {
                return second >= 1000 && first > second && first - second < 10;
              }),
      problem("a long block has a parity of zero", {Bytes(64)},
              [](const Bytes& data) {
                return data.size() >= 64 &&
                       std::accumulate(data.begin(), data.end(), 0, std::bit_xor()) == 0;
              }),
  };
}

}  // namespace everyday
