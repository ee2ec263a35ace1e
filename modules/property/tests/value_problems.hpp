// Shrinking problems in the form of the challenge's, on strings, reals, related integers and maps.
#pragma once

#include <cmath>
#include <cstdio>
#include <map>
#include <string>
#include <variant>

#include "challenge.hpp"

namespace problems {

struct TrailingSpaces : Of<std::string> {
  static constexpr auto name = "a word, then two spaces";
  static constexpr auto minimum = R"("a  ")";
  static bool fails(const std::string& text) {
    return text.ends_with("  ") && text.find_first_not_of(' ') != std::string::npos;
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

struct SixDigits : Of<double> {
  static constexpr auto name = "six digits lose a real";
  static constexpr auto minimum = "1000001.0";
  static bool valid(double x) { return std::isfinite(x); }
  static bool fails(double x) {
    std::array<char, 32> text = {};
    std::snprintf(text.data(), text.size(), "%g", x);
    return std::strtod(text.data(), nullptr) != x;
  }
};

struct FloatSort : Of<std::vector<double>> {
  static constexpr auto name = "NaN between unsorted reals";
  static constexpr auto minimum = "{ 0.0, NAN, -1.0 }";
  static bool fails(const Input& xs) {
    for (std::size_t at = 0; at + 2 < xs.size(); ++at)
      if (std::isnan(xs[at + 1]) && xs[at] > xs[at + 2]) return true;
    return false;
  }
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

struct LostCent : Of<int> {
  static constexpr auto name = "a cent lost to truncation";
  static constexpr auto minimum = "29";
  static int draw(Choices& c) { return c.integer(0, 1'000'000); }
  static bool fails(int cents) { return static_cast<int>(cents / 100.0 * 100) != cents; }
};

struct ZeroSum : Of<Ints> {
  static constexpr auto name = "three that cancel";
  static constexpr auto minimum = "{ 1, 1, -2 }";
  static Ints draw(Choices& c) {
    return c.list(20, [](Choices& d) { return d.integer(-500, 500); });
  }
  static bool fails(const Ints& xs) {
    for (std::size_t at = 0; at + 2 < xs.size(); ++at)
      if (xs[at] * xs[at + 1] * xs[at + 2] != 0 && xs[at] + xs[at + 1] + xs[at + 2] == 0)
        return true;
    return false;
  }
};

struct FullBucket : Of<std::set<unsigned>> {
  static constexpr auto name = "three keys in one bucket";
  static constexpr auto minimum = "{ 0, 16, 32 }";
  static bool fails(const Input& keys) {
    std::array<int, 16> buckets = {};
    return std::ranges::any_of(keys, [&](unsigned key) { return ++buckets[key % 16] == 3; });
  }
};

struct CaselessKeys : Of<std::map<std::string, std::string>> {
  static constexpr auto name = "keys that differ in case";
  static constexpr auto minimum = R"({ { "A", "a" }, { "a", "" } })";
  static Input draw(Choices& c) {
    return c.map(
        10, [](Choices& d) { return d.string(4, "abcABC-"); }, assay::any<std::string>);
  }
  static bool fails(const Input& headers) {
    std::map<std::string, std::string> lowered;
    for (const auto& [key, value] : headers) {
      std::string low = key;
      for (char& unit : low) unit = static_cast<char>(unit | 0x20);
      if (lowered.emplace(low, value).first->second != value) return true;
    }
    return false;
  }
};

struct Rehash : Of<std::set<std::string>> {
  static constexpr auto name = "nine keys";
  static constexpr auto minimum = R"({ "", "a", "b", "c", "d", "e", "f", "g", "h" })";
  static bool fails(const Input& keys) { return keys.size() > 8; }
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

struct MixedCells : Of<std::vector<std::variant<int, double, std::string>>> {
  static constexpr auto name = "text, then a negative number";
  static constexpr auto minimum = R"({ "", -1 })";
  static bool fails(const Input& cells) {
    return std::ranges::adjacent_find(cells, [](const auto& a, const auto& b) {
             return a.index() == 2 &&
                    (b.index() == 0 ? std::get<0>(b) < 0 : b.index() == 1 && std::get<1>(b) < 0);
           }) != cells.end();
  }
};

template <template <class...> class List>
using OfValues =
    List<TrailingSpaces, RunOfThree, FourBytes, TenBytes, EqualWords, Brackets, Fraction, Window,
         SixDigits, FloatSort, Total, Product, Remainder, LostCent, ZeroSum, FullBucket,
         CaselessKeys, Rehash, SharedValue, ClashingMaps, MixedCells>;

}  // namespace problems
