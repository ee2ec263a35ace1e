// Shrinking problems beyond the challenge, in its form: strings, reals, maps and histories, and
// generators that loop or recurse without opening spans.
#pragma once

#include <cmath>
#include <map>
#include <string>
#include <tuple>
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

struct QuoteThenComma : Of<std::string> {
  static constexpr auto name = "a quote, later a comma";
  static constexpr auto minimum = R"("\",")";
  static bool fails(const std::string& text) {
    return text.find(',', text.find('"')) != std::string::npos;
  }
};

struct RunOfThree : Of<std::string> {
  static constexpr auto name = "three equal digits";
  static constexpr auto minimum = R"("000")";
  static bool fails(const std::string& text) {
    for (char digit = '0'; digit <= '9'; ++digit) {
      if (text.find(std::string(3, digit)) != std::string::npos) return true;
    }
    return false;
  }
};

struct FourBytes : Of<std::string> {
  static constexpr auto name = "a four-byte character";
  static bool is_minimal(const std::string& input) { return input == assay::print("\U00010000"); }
  static bool fails(const std::string& text) {
    return std::any_of(text.begin(), text.end(), [](char unit) { return (unit & 0xF0) == 0xF0; });
  }
};

struct TenBytes : Of<std::string> {
  static constexpr auto name = "ten bytes";
  static constexpr auto minimum = R"("aaaaaaaaaa")";
  static bool fails(const std::string& text) { return text.size() >= 10; }
};

struct EqualWords : Of<std::vector<std::string>> {
  static constexpr auto name = "two equal words";
  static constexpr auto minimum = R"({ "aa", "aa" })";
  static bool fails(const Input& words) {
    return std::any_of(words.begin(), words.end(), [&](const std::string& word) {
      return word.size() > 1 && std::count(words.begin(), words.end(), word) > 1;
    });
  }
};

struct Brackets : Of<std::string> {
  static constexpr auto name = "balanced, three deep";
  static constexpr auto minimum = "\"((()))\"";
  static std::string draw(Choices& c) { return c.string(30, "a()"); }
  static bool fails(const std::string& text) {
    int depth = 0;
    int deepest = 0;
    for (const char unit : text) {
      depth += unit == '(' ? 1 : unit == ')' ? -1 : 0;
      if (depth < 0) return false;
      deepest = std::max(deepest, depth);
    }
    return depth == 0 && deepest >= 3;
  }
};

struct Fraction : Of<double> {
  static constexpr auto name = "a fraction above 100";
  static constexpr auto minimum = "100.5";
  static bool fails(double x) { return x > 100 && x > std::floor(x); }
};

struct Window : Of<double> {
  static constexpr auto name = "a real in a window";
  static constexpr auto minimum = "-3.25";
  static double draw(Choices& c) { return c.real(-10.0, 10.0); }
  static bool fails(double x) { return x > -3.4 && x < -3.1; }
};

struct NanInList : Of<std::vector<float>> {
  static constexpr auto name = "NaN in a list";
  static bool is_minimal(const std::string& input) { return input == assay::print(Input{NAN}); }
  static bool fails(const Input& xs) {
    return std::any_of(xs.begin(), xs.end(), [](float x) { return std::isnan(x); });
  }
};

struct RealSum : Of<std::pair<double, double>> {
  static constexpr auto name = "a sum of reals";
  static constexpr auto minimum = "{ 0.0, 1001.0 }";
  static bool fails(const Input& xs) { return xs.first + xs.second > 1000; }
};

struct Total : Of<Ints> {
  static constexpr auto name = "a total";
  static constexpr auto minimum = "{ 50, 100, 100 }";
  static Ints draw(Choices& c) {
    return c.list(50, [](Choices& d) { return d.integer(1, 100); });
  }
  static bool fails(const Ints& xs) { return std::accumulate(xs.begin(), xs.end(), 0) >= 250; }
};

struct Product : Of<std::pair<int, int>> {
  static constexpr auto name = "a product overflows";
  static constexpr auto minimum = "{ -1, -2147483648 }";
  static bool fails(const Input& xs) { return std::int64_t{xs.first} * xs.second > INT_MAX; }
};

struct Remainder : Of<int> {
  static constexpr auto name = "a remainder";
  static constexpr auto minimum = "1004";
  static bool fails(int x) { return x > 1000 && x % 7 == 3; }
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

struct SharedValue : Of<std::map<std::string, int>> {
  static constexpr auto name = "two keys, one value";
  static constexpr auto minimum = R"({ { "", 10 }, { "a", 10 } })";
  static bool fails(const Input& entries) {
    std::set<int> seen;
    return std::any_of(entries.begin(), entries.end(), [&](const auto& entry) {
      return entry.second >= 10 && !seen.insert(entry.second).second;
    });
  }
};

struct ClashingMaps : Of<std::pair<std::map<int, int>, std::map<int, int>>> {
  static constexpr auto name = "maps that clash";
  static constexpr auto minimum = "{ { { 0, 0 } }, { { 0, 1 } } }";
  static bool fails(const Input& maps) {
    return std::any_of(maps.first.begin(), maps.first.end(), [&](const auto& entry) {
      return maps.second.contains(entry.first) && maps.second.at(entry.first) != entry.second;
    });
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

struct Overlap : Of<std::vector<std::pair<int, int>>> {
  static constexpr auto name = "one interval inside another";
  static constexpr auto minimum = "{ { 0, 3 }, { 1, 2 } }";
  static Input draw(Choices& c) {
    return c.list(20, [](Choices& d) {
      const int from = d.integer(0, 999);
      return std::pair(from, d.integer(from + 1, 1000));
    });
  }
  static bool fails(const Input& spans) {
    return std::any_of(spans.begin(), spans.end(), [&](auto outer) {
      return std::any_of(spans.begin(), spans.end(), [&](auto inner) {
        return outer.first < inner.first && inner.second < outer.second;
      });
    });
  }
};

template <template <class...> class List>
using Further = List<LoopedLengthList, FlaggedReverse, PlainCalculator, PlainHeap, QuoteThenComma,
                     RunOfThree, FourBytes, TenBytes, EqualWords, Brackets, Fraction, Window,
                     NanInList, RealSum, Total, Product, Remainder, Zipped, SharedValue,
                     ClashingMaps, RingHistory, HandleHistory, CacheHistory, DeepJson, Overlap>;

}  // namespace problems
