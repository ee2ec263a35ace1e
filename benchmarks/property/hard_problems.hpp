// Shrinking problems whose minima Assay does not always reach, or not quickly. No test asks for
// them.
#pragma once

#include "application_problems.hpp"

namespace problems {

struct Palindrome : Of<std::string> {
  static constexpr auto name = "a palindrome of two letters";
  static constexpr auto minimum = R"("abba")";
  static Input draw(Choices& c) { return c.string(12, "abc"); }
  static bool fails(const Input& s) {
    return s.size() >= 4 && std::equal(s.begin(), s.end(), s.rbegin()) &&
           s.find_first_not_of(s[0]) != std::string::npos;
  }
};

struct RealSum : Of<std::pair<double, double>> {
  static constexpr auto name = "a sum of reals";
  static constexpr auto minimum = "{ 0.0, 1001.0 }";
  static bool fails(const Input& xs) { return xs.first + xs.second > 1000; }
};

struct Matrix : Of<std::vector<Ints>> {
  static constexpr auto name = "a matrix, by two loops";
  static constexpr auto minimum = "{ { -1, 0 }, { 0, 51 } }";
  static Input draw(Choices& c) {
    Input rows(c.integer<std::size_t>(1, 8));
    const auto width = c.integer<std::size_t>(1, 8);
    for (Ints& row : rows) {
      while (row.size() < width) row.push_back(c.integer(-99, 99));
    }
    return rows;
  }
  static bool fails(const Input& rows) {
    for (std::size_t y = 1; y < rows.size(); ++y) {
      for (std::size_t x = 1; x < rows[y].size(); ++x) {
        if (rows[y][x] > 50 && rows[y - 1][x - 1] < 0) return true;
      }
    }
    return false;
  }
};

struct Versions : Of<Triples> {
  static constexpr auto name = "versions compared as text";
  static constexpr auto minimum = "{ { 0, 0, 2 }, { 0, 0, 10 } }";
  static Input draw(Choices& c) {
    return c.list(2, 2, [](Choices& d) {
      return std::array{d.integer(0, 999), d.integer(0, 999), d.integer(0, 999)};
    });
  }
  static bool fails(const Input& both) {
    const auto text = [](const std::array<int, 3>& version) {
      std::string dotted;
      for (const int part : version) dotted += std::to_string(part) + '.';
      return dotted;
    };
    return (both[0] < both[1]) != (text(both[0]) < text(both[1]));
  }
};

struct Needle : Of<std::pair<std::string, std::string>> {
  static constexpr auto name = "a search that never backs up";
  static constexpr auto minimum = R"({ "aaab", "aab" })";
  static Input draw(Choices& c) { return {c.string(40, "abcd"), c.string(6, "abcd")}; }
  static bool fails(const Input& input) {
    const auto& [text, needle] = input;
    std::size_t matched = 0;
    for (std::size_t at = 0; at < text.size() && matched < needle.size(); ++at) {
      matched = text[at] == needle[matched] ? matched + 1 : text[at] == needle[0] ? 1 : 0;
    }
    return matched < needle.size() && text.find(needle) != std::string::npos;
  }
};

struct Prices : Of<std::pair<double, int>> {
  static constexpr auto name = "a price times a count";
  static constexpr auto minimum = "{ 21.0, 953 }";
  static Input draw(Choices& c) { return {c.real(0.0, 500.0), c.integer(1, 1000)}; }
  static bool fails(const Input& line) { return line.first * line.second > 20'000; }
};

struct Ratio : Of<std::pair<int, int>> {
  static constexpr auto name = "a ratio in a window";
  static constexpr auto minimum = "{ 4, 3 }";
  static Input draw(Choices& c) { return {c.integer(1, 1'000'000), c.integer(1, 1'000'000)}; }
  static bool fails(const Input& x) {
    return 10L * x.first > 13L * x.second && 10L * x.first < 14L * x.second;
  }
};

template <template <class...> class List>
using Hard = List<Palindrome, RealSum, Ratio, Matrix, Versions, Needle, Prices>;

}  // namespace problems
