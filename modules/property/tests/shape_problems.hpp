// Shrinking problems in the form of the challenge's, on histories, trees and dependent draws, and
// with generators that loop or recurse without opening spans.
#pragma once

#include <map>
#include <string>
#include <variant>

#include "assay/property/stateful.hpp"
#include "challenge.hpp"

namespace problems {

struct LoopedLengthList : LengthList {
  static constexpr auto name = "length list, by a loop";
  static Ints draw(Choices& c) {
    Ints xs(c.integer<std::size_t>(1, 100));
    for (int& x : xs) x = c.integer(0, 1000);
    return xs;
  }
};

struct FlaggedReverse : Reverse {
  static constexpr auto name = "reverse, by while";
  static Ints draw(Choices& c) {
    Ints xs;
    while (c.integer(0, 7) != 0) xs.push_back(c.draw<int>());
    return xs;
  }
};

struct PlainCalculator : Calculator {
  static constexpr auto name = "calculator, by plain calls";
  static Expression draw(Choices& c, int depth = 5) {
    const int kind = depth == 0 ? 0 : c.integer(0, 2);
    if (kind == 0) return {0, c.draw<int>()};
    return {kind == 1 ? '+' : '/', 0, {draw(c, depth - 1), draw(c, depth - 1)}};
  }
};

struct PlainHeap : BinaryHeap {
  static constexpr auto name = "binary heap, by plain calls";
  static HeapPointer draw(Choices& c, int least = 0, int size = 20) {
    if (size == 0 || c.integer(0, 3) == 0) return nullptr;
    const int key = c.integer(least, INT_MAX);
    return std::make_shared<const Heap>(Heap{key, draw(c, key, size / 2), draw(c, key, size / 2)});
  }
};

struct Parentheses : Of<Expression> {
  static constexpr auto name = "printed without parentheses";
  static constexpr auto minimum = "(0-(0-1))";
  static Expression draw(Choices& c, int depth = 4) {
    if (depth == 0 || !c.boolean()) return {0, c.integer(0, 9)};
    return {c.choose("+-*"), 0, {draw(c, depth - 1), draw(c, depth - 1)}};
  }
  static std::int64_t value(const Expression& e) {
    if (e.operation == 0) return e.number;
    const auto a = value(e.operands[0]);
    const auto b = value(e.operands[1]);
    return e.operation == '+' ? a + b : e.operation == '-' ? a - b : a * b;
  }
  static bool fails(const Expression& e) {
    if (e.operation == '-' && e.operands[1].operation == '-' &&
        value(e.operands[1].operands[1]) != 0)
      return true;
    return std::ranges::any_of(e.operands, fails);
  }
};

struct PlainMarkup : Of<std::string> {
  static constexpr auto name = "markup, by plain calls";
  static constexpr auto minimum = R"x("p(p()b(i()))")x";
  static std::string draw(Choices& c, int depth = 4) {
    const char tag = c.choose("pbi");
    std::string text = {tag, '('};
    for (int n = depth > 0 ? c.integer(0, 3) : 0; n > 0; --n) text += draw(c, depth - 1);
    return text + ')';
  }
  static bool fails(const std::string& s) { return s.find(")b(i(") != std::string::npos; }
};

struct Zipped : Of<std::pair<Ints, std::string>> {
  static constexpr auto name = "equally long";
  static constexpr auto minimum = R"({ { 5 }, "a" })";
  static Input draw(Choices& c) { return {c.list(8, assay::any<int>), c.string(8, "abc")}; }
  static bool valid(const Input& input) { return input.first.size() == input.second.size(); }
  static bool fails(const Input& input) {
    return std::any_of(input.first.begin(), input.first.end(), [](int x) { return x >= 5; });
  }
};

struct Triangle : Of<std::vector<std::pair<int, int>>> {
  static constexpr auto name = "a cycle of three in a graph";
  static constexpr auto minimum = "{ { 0, 1 }, { 1, 2 }, { 2, 0 } }";
  static Input draw(Choices& c) {
    const int last = c.integer(0, 9);
    return c.list(30, [&](Choices& d) {
      return std::pair{d.integer(0, last), d.integer(0, last)};
    });
  }
  static bool fails(const Input& edges) {
    for (const auto& [a, b] : edges) {
      for (const auto& [from, to] : edges) {
        if (a != b && from == b && to != a && to != b &&
            std::ranges::count(edges, std::pair(to, a)) > 0)
          return true;
      }
    }
    return false;
  }
};

using Step = std::pair<char, int>;
using History = std::vector<Step>;

/// A ring of four that goes wrong when it wraps while it holds three.
struct RingHistory : Of<History> {
  static constexpr auto name = "a ring's history";
  static constexpr auto minimum =
      "{ { '+', 0 }, { '+', 0 }, { '+', 0 }, { '+', 0 }, { '-', 0 }, { '+', 0 } }";
  static History draw(Choices& c) {
    const auto next = [](Choices& d, int held) -> std::optional<Step> {
      if (held == 4 || (held > 0 && d.boolean())) return Step{'-', 0};
      return Step{'+', d.draw<int>()};
    };
    return assay::commands(c, 50, 0, next,
                           [](int held, Step step) { return held + (step.first == '+' ? 1 : -1); });
  }
  static bool is_minimal(const std::string& input) {
    return std::count(input.begin(), input.end(), '0') == 6 &&
           input.size() == std::string(minimum).size();
  }
  static bool fails(const History& history) {
    int held = 0;
    int pushed = 0;
    return std::any_of(history.begin(), history.end(), [&](Step step) {
      held += step.first == '+' ? 1 : -1;
      return step.first == '+' && ++pushed > 4 && held == 4;
    });
  }
};

/// Handles are numbered as they are opened. Writing twice to one and closing it loses data.
struct HandleHistory : Of<History> {
  static constexpr auto name = "a history with handles";
  static constexpr auto minimum = "{ { 'o', 0 }, { 'w', 0 }, { 'w', 0 }, { 'c', 0 } }";
  struct Handles {
    Ints open;
    int next = 0;
  };
  static History draw(Choices& c) {
    const auto next = [](Choices& d, const Handles& model) {
      const char kind = model.open.empty() ? 'o' : d.choose("owc");
      return Step{kind, kind == 'o' ? model.next : d.choose(model.open)};
    };
    return assay::commands(c, 40, Handles(), next, [](Handles model, Step step) {
      if (step.first == 'o') model.open.push_back(model.next++);
      if (step.first == 'c') std::erase(model.open, step.second);
      return model;
    });
  }
  static bool fails(const History& history) {
    std::map<int, int> writes;
    return std::any_of(history.begin(), history.end(), [&](Step step) {
      writes[step.second] += step.first == 'w' ? 1 : 0;
      return step.first == 'c' && writes[step.second] >= 2;
    });
  }
};

/// A cache of two that forgets to refresh a key when it is read.
struct CacheHistory : Of<History> {
  static constexpr auto name = "a cache's history";
  static constexpr auto minimum = "{ { 'p', 0 }, { 'p', 1 }, { 'g', 0 }, { 'p', 2 } }";
  static History draw(Choices& c) {
    return c.list(40, [](Choices& d) { return Step{d.choose("pg"), d.integer(0, 20)}; });
  }
  static Ints kept(const History& history, bool refreshes) {
    Ints keys;
    for (const auto& [kind, key] : history) {
      if ((kind == 'p' || refreshes) && (std::erase(keys, key) > 0 || kind == 'p'))
        keys.push_back(key);
      if (keys.size() > 2) keys.erase(keys.begin());
    }
    std::sort(keys.begin(), keys.end());
    return keys;
  }
  static bool fails(const History& history) { return kept(history, true) != kept(history, false); }
};

struct Json {
  std::variant<std::vector<Json>, bool, int, std::string> value;
};
ASSAY_DERIVE(Json, value);

struct DeepJson : Of<Json> {
  static constexpr auto name = "text inside two arrays";
  static constexpr auto minimum =
      R"(Json{ .value = { Json{ .value = { Json{ .value = "a" } } } } })";
  static bool fails(const Json& json, int depth = 0) {
    if (const auto* text = std::get_if<std::string>(&json.value))
      return depth >= 2 && !text->empty();
    const auto* items = std::get_if<std::vector<Json>>(&json.value);
    return items != nullptr && std::any_of(items->begin(), items->end(), [&](const Json& item) {
             return fails(item, depth + 1);
           });
  }
};

template <template <class...> class List>
using OfShapes =
    List<LoopedLengthList, FlaggedReverse, PlainCalculator, PlainHeap, Parentheses, PlainMarkup,
         Zipped, Triangle, RingHistory, HandleHistory, CacheHistory, DeepJson>;

}  // namespace problems
