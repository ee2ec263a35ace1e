// The problems of the shrinking challenge (github.com/jlink/shrinking-challenge), for the tests and
// the benchmark. Each has an Input, a generator, `fails`, maybe `valid`, and its simplest failures.
#pragma once

#include <algorithm>
#include <array>
#include <climits>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <numeric>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "assay/property/derive.hpp"

namespace problems {

using assay::Choices;
using Ints = std::vector<int>;

template <class T>
struct Of {
  using Input = T;
  static T draw(Choices& c) { return c.draw<T>(); }
  static bool valid(const T& /*input*/) { return true; }
};

/// The input as text, if the problem's property fails on it.
template <class Problem>
std::optional<std::string> falsify(Choices& c) {
  const typename Problem::Input input = Problem::draw(c);
  c.assume(Problem::valid(input));
  return Problem::fails(input) ? std::optional(assay::print(input)) : std::nullopt;
}

template <class Problem>
bool is_minimal(const std::string& input) {
  if constexpr (requires { Problem::is_minimal(input); }) {
    return Problem::is_minimal(input);
  } else {
    return input == Problem::minimum;
  }
}

struct Reverse : Of<Ints> {
  static constexpr auto name = "reverse";
  static constexpr auto minimum = "{ 0, 1 }";
  static bool fails(const Ints& xs) { return !std::equal(xs.begin(), xs.end(), xs.rbegin()); }
};

struct Bound5 : Of<std::array<std::vector<std::int16_t>, 5>> {
  static constexpr auto name = "bound5";
  static bool is_minimal(const std::string& input) {
    std::array<std::vector<std::int16_t>, 5> lists = {{{}, {}, {}, {-32768}, {-1}}};
    do {
      if (assay::print(lists) == input) return true;
    } while (std::next_permutation(lists.begin(), lists.end()));
    return false;
  }
  static std::int16_t sum(const std::vector<std::int16_t>& xs) {
    return static_cast<std::int16_t>(std::accumulate(xs.begin(), xs.end(), 0));
  }
  static bool valid(const Input& lists) {
    return std::all_of(lists.begin(), lists.end(), [](const auto& xs) { return sum(xs) < 256; });
  }
  static bool fails(const Input& lists) {
    std::vector<std::int16_t> sums;
    for (const auto& xs : lists) sums.push_back(sum(xs));
    return sum(sums) >= 1280;
  }
};

struct LargeUnion : Of<std::vector<Ints>> {
  static constexpr auto name = "large union";
  static constexpr auto minimum = "{ { 0, 1, -1, 2, -2 } }";
  static bool fails(const Input& lists) {
    std::set<int> all;
    for (const Ints& xs : lists) all.insert(xs.begin(), xs.end());
    return all.size() >= 5;
  }
};

struct Expression {
  char operation = 0;  ///< '+', '/', or 0 for a number.
  int number = 0;
  std::vector<Expression> operands = {};

  friend std::ostream& operator<<(std::ostream& out, const Expression& e) {
    if (e.operation == 0) return out << e.number;
    return out << '(' << e.operands[0] << e.operation << e.operands[1] << ')';
  }
};

struct Calculator {
  using Input = Expression;
  static constexpr auto name = "calculator";
  static constexpr auto minimum = "(0/(0+0))";
  static Expression draw(Choices& c) {
    return c.one_of(
        [](Choices& d) {
          return Expression{0, d.draw<int>()};
        },
        [](Choices& d) {
          return Expression{'+', 0, {draw(d), draw(d)}};
        },
        [](Choices& d) {
          return Expression{'/', 0, {draw(d), draw(d)}};
        });
  }
  static bool valid(const Expression& e) {
    if (e.operation == '/' && e.operands[1].operation == 0 && e.operands[1].number == 0)
      return false;
    return std::all_of(e.operands.begin(), e.operands.end(), valid);
  }
  static std::optional<std::int64_t> evaluate(const Expression& e) {
    if (e.operation == 0) return e.number;
    const auto left = evaluate(e.operands[0]);
    const auto right = evaluate(e.operands[1]);
    if (!left || !right || (e.operation == '/' && *right == 0)) return std::nullopt;
    return e.operation == '+' ? *left + *right : *left / *right;
  }
  static bool fails(const Expression& e) { return !evaluate(e); }
};

struct LengthList : Of<Ints> {
  static constexpr auto name = "length list";
  static constexpr auto minimum = "{ 900 }";
  static Ints draw(Choices& c) {
    const auto n = c.integer<std::size_t>(1, 100);
    return c.list(n, n, [](Choices& d) { return d.integer(0, 1000); });
  }
  static bool fails(const Ints& xs) { return *std::max_element(xs.begin(), xs.end()) >= 900; }
};

struct Distinct : Of<Ints> {
  static constexpr auto name = "distinct";
  static bool is_minimal(const std::string& input) {
    return input == "{ 0, 1, -1 }" || input == "{ 0, 1, 2 }";
  }
  static bool fails(const Ints& xs) { return std::set(xs.begin(), xs.end()).size() >= 3; }
};

struct NestedLists : Of<std::vector<Ints>> {
  static constexpr auto name = "nested lists";
  static constexpr auto minimum = "{ { 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0 } }";
  static Input draw(Choices& c) {
    return c.list(100, [](Choices& d) { return d.list(100, [](Choices&) { return 0; }); });
  }
  static bool fails(const Input& lists) {
    std::size_t count = 0;
    for (const Ints& xs : lists) count += xs.size();
    return count > 10;
  }
};

struct Deletion : Of<std::pair<Ints, std::size_t>> {
  static constexpr auto name = "deletion";
  static constexpr auto minimum = "{ { 0, 0 }, 0 }";
  static Input draw(Choices& c) { return {c.draw<Ints>(), c.integer<std::size_t>(0, 10)}; }
  static bool valid(const Input& input) { return input.second < input.first.size(); }
  static bool fails(const Input& input) {
    return std::count(input.first.begin(), input.first.end(), input.first[input.second]) > 1;
  }
};

struct Coupling : Of<std::vector<std::size_t>> {
  static constexpr auto name = "coupling";
  static constexpr auto minimum = "{ 1, 0 }";
  static Input draw(Choices& c) {
    return c.list(100, [](Choices& d) { return d.integer<std::size_t>(0, 10); });
  }
  static bool valid(const Input& v) {
    return std::all_of(v.begin(), v.end(), [&](std::size_t x) { return x < v.size(); });
  }
  static bool fails(const Input& v) {
    for (std::size_t i = 0; i < v.size(); ++i) {
      if (v[i] != i && v[v[i]] == i) return true;
    }
    return false;
  }
};

template <int least, int most>
struct Difference : Of<std::pair<int, int>> {
  static Input draw(Choices& c) { return {c.integer(1, INT_MAX), c.integer(1, INT_MAX)}; }
  static bool fails(const Input& input) {
    const int apart = std::abs(input.first - input.second);
    return input.first >= 10 && apart >= least && apart <= most;
  }
};
struct Difference0 : Difference<0, 0> {
  static constexpr auto name = "difference 0";
  static constexpr auto minimum = "{ 10, 10 }";
};
struct Difference1To4 : Difference<1, 4> {
  static constexpr auto name = "difference 1 to 4";
  static constexpr auto minimum = "{ 10, 6 }";
};
struct Difference1 : Difference<1, 1> {
  static constexpr auto name = "difference 1";
  static constexpr auto minimum = "{ 10, 9 }";
};

struct Heap;
using HeapPointer = std::shared_ptr<const Heap>;
struct Heap {
  int key;
  HeapPointer left;
  HeapPointer right;

  friend std::ostream& operator<<(std::ostream& out, const Heap& heap) {
    out << '(' << heap.key;
    for (const HeapPointer& child : {heap.left, heap.right})
      child ? out << ' ' << *child : out << " -";
    return out << ')';
  }
};

struct BinaryHeap {
  using Input = HeapPointer;
  static constexpr auto name = "binary heap";
  static bool is_minimal(const std::string& input) {
    std::string keys;
    std::copy_if(input.begin(), input.end(), std::back_inserter(keys),
                 [](char unit) { return unit >= '0'; });
    std::sort(keys.begin(), keys.end());
    return keys == "0001";
  }
  static HeapPointer draw(Choices& c, int least = 0) {
    return c.one_of([](Choices&) { return HeapPointer(); },
                    [&](Choices& d) {
                      const int key = d.integer(least, INT_MAX);
                      return std::make_shared<const Heap>(Heap{key, draw(d, key), draw(d, key)});
                    });
  }
  static bool valid(const HeapPointer& /*heap*/) { return true; }
  static HeapPointer merge(const HeapPointer& a, const HeapPointer& b) {
    if (!a || !b) return a ? a : b;
    if (a->key > b->key)
      return std::make_shared<const Heap>(Heap{b->key, merge(b->right, a), b->left});
    return std::make_shared<const Heap>(Heap{a->key, merge(a->right, b), a->left});
  }
  static void walk(const HeapPointer& heap, Ints& keys) {
    if (!heap) return;
    keys.push_back(heap->key);
    walk(heap->right, keys);
    walk(heap->left, keys);
  }
  static bool fails(const HeapPointer& heap) {
    if (!heap) return false;
    Ints keys = {heap->key};
    walk(merge(heap->left, heap->right), keys);
    return !std::is_sorted(keys.begin(), keys.end());
  }
};

template <template <class...> class List>
using Challenge = List<Reverse, Bound5, LargeUnion, Calculator, LengthList, Distinct, NestedLists,
                       Deletion, Coupling, Difference0, Difference1To4, Difference1, BinaryHeap>;

}  // namespace problems
