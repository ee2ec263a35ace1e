// Shrinking problems in the form of the challenge's, after the bugs of everyday programs.
#pragma once

#include <bit>
#include <map>
#include <string>
#include <tuple>

#include "assay/property/stateful.hpp"
#include "challenge.hpp"

namespace problems {

using Pairs = std::vector<std::pair<int, int>>;
using Triples = std::vector<std::array<int, 3>>;

/// Each is a start and a length.
struct NestedBooking : Of<Pairs> {
  static constexpr auto name = "a booking inside another";
  static constexpr auto minimum = "{ { 0, 3 }, { 1, 1 } }";
  static Input draw(Choices& c) {
    return c.list(30, [](Choices& d) { return std::pair{d.integer(0, 1440), d.integer(1, 120)}; });
  }
  static bool fails(const Input& all) {
    return std::ranges::any_of(all, [&](auto outer) {
      return std::ranges::any_of(all, [&](auto inner) {
        return outer.first < inner.first && inner.first + inner.second < outer.first + outer.second;
      });
    });
  }
};

struct Century : Of<std::array<int, 3>> {
  static constexpr auto name = "a century that is no leap year";
  static constexpr auto minimum = "{ 2100, 3, 1 }";
  static Input draw(Choices& c) {
    return {c.integer(1970, 2500), c.integer(1, 12), c.integer(1, 28)};
  }
  static bool fails(const Input& day) {
    return day[0] % 100 == 0 && day[0] % 400 != 0 && day[1] > 2;
  }
};

struct CsvCell : Of<std::vector<std::vector<std::string>>> {
  static constexpr auto name = "a comma, then a quote, in a cell";
  static constexpr auto minimum = R"({ { ",\"" } })";
  static bool fails(const Input& rows) {
    return std::ranges::any_of(rows, [](const auto& row) {
      return std::ranges::any_of(row, [](const std::string& cell) {
        return cell.find('"', cell.find(',')) != std::string::npos;
      });
    });
  }
};

struct DottedPath : Of<std::string> {
  static constexpr auto name = "a path that climbs twice";
  static constexpr auto minimum = R"("/usr/usr/../..")";
  static std::string draw(Choices& c) {
    const auto part = [](Choices& d) {
      return d.choose(std::vector<std::string>{"usr", "lib", "", ".", ".."});
    };
    std::string path;
    for (const std::string& step : c.list(20, part)) path += '/' + step;
    return path;
  }
  static bool fails(const std::string& path) {
    const std::size_t climb = path.find("/../..");
    const std::string before = path.substr(0, climb);
    return climb != std::string::npos &&
           std::ranges::count(before, 'u') + std::ranges::count(before, 'l') >= 2;
  }
};

/// Each is a byte and how often it repeats.
struct LongRun : Of<Pairs> {
  static constexpr auto name = "a run outgrows its counter";
  static constexpr auto minimum = "{ { 0, 56 }, { 0, 100 }, { 0, 100 } }";
  static Input draw(Choices& c) {
    return c.list(20, [](Choices& d) { return std::pair{d.integer(0, 255), d.integer(1, 100)}; });
  }
  static bool fails(const Input& runs) {
    std::pair<int, int> run;
    return std::ranges::any_of(runs, [&](auto next) {
      run = {next.first, next.second + (next.first == run.first ? run.second : 0)};
      return run.second > 255;
    });
  }
};

/// Each is a payer, a payee and an amount.
struct Transfers : Of<Triples> {
  static constexpr auto name = "an account passes its cap";
  static constexpr auto minimum = "{ { 0, 1, 501 }, { 2, 1, 1000 } }";
  static Input draw(Choices& c) {
    return c.list(30, [](Choices& d) {
      return std::array{d.integer(0, 3), d.integer(0, 3), d.integer(1, 1000)};
    });
  }
  static bool fails(const Input& transfers) {
    std::map<int, int> gained;
    return std::ranges::any_of(transfers, [&](const auto& transfer) {
      const auto [from, to, amount] = transfer;
      if (gained[from] + 1000 < amount) return false;
      gained[from] -= amount;
      return (gained[to] += amount) > 1500;
    });
  }
};

struct Packet : Of<std::vector<std::uint8_t>> {
  static constexpr auto name = "a packet with a good checksum";
  static bool is_minimal(const std::string& input) {
    return input == assay::print(Input{1, 0, 0, 255});
  }
  static Input draw(Choices& c) { return c.bytes(64); }
  static bool fails(const Input& bytes) {
    return bytes.size() >= 4 && bytes[0] != 0 &&
           std::accumulate(bytes.begin(), bytes.end(), 0) % 256 == 0;
  }
};

struct Wrapping : Of<std::pair<std::size_t, std::string>> {
  static constexpr auto name = "a second word wider than the line";
  static constexpr auto minimum = R"({ 4, "a aaaaa" })";
  static Input draw(Choices& c) { return {c.integer<std::size_t>(4, 40), c.string(100, "abc ")}; }
  static bool fails(const Input& input) {
    const auto& [width, text] = input;
    std::size_t word = 0;
    for (std::size_t at = text.find(' ', text.find_first_not_of(' ')); at < text.size(); ++at) {
      word = text[at] == ' ' ? 0 : word + 1;
      if (word > width) return true;
    }
    return false;
  }
};

struct Burst : Of<Ints> {
  static constexpr auto name = "a late burst of three events";
  static constexpr auto minimum = "{ 1, 60001, 60001, 60001 }";
  static Ints draw(Choices& c) {
    Ints times = c.list(50, [](Choices& d) { return d.integer(0, 60'000); });
    std::partial_sum(times.begin(), times.end(), times.begin());
    return times;
  }
  static bool fails(const Ints& times) {
    for (std::size_t at = 2; at < times.size(); ++at) {
      if (times[at - 2] > 60'000 && times[at] - times[at - 2] < 100) return true;
    }
    return false;
  }
};

struct Settings : Of<std::tuple<std::string, std::optional<std::uint16_t>, bool,
                                std::optional<std::uint16_t>>> {
  static constexpr auto name = "two settings overflow together";
  static constexpr auto minimum = R"({ "", 32769, true, 65535 })";
  static bool fails(const Input& settings) {
    const auto& [host, timeout, is_retried, retries] = settings;
    return is_retried && std::int64_t{timeout.value_or(1)} * retries.value_or(1) > INT_MAX;
  }
};

/// Each target lists the earlier ones that it needs.
struct Diamond : Of<std::vector<Ints>> {
  static constexpr auto name = "a diamond of dependencies";
  static constexpr auto minimum = "{ {}, { 0 }, { 0 }, { 1, 2 } }";
  static Input draw(Choices& c) {
    Input needs(1);
    for (int count = c.integer(0, 12), last = 0; last < count; ++last) {
      needs.push_back(c.list(3, [&](Choices& d) { return d.integer(0, last); }));
    }
    return needs;
  }
  static bool fails(const Input& needs) {
    const auto share = [&](int a, int b) {
      const Ints& first = needs[static_cast<std::size_t>(a)];
      return a != b &&
             std::ranges::find_first_of(first, needs[static_cast<std::size_t>(b)]) != first.end();
    };
    return std::ranges::any_of(needs, [&](const Ints& own) {
      return std::ranges::find_first_of(own, own, share) != own.end();
    });
  }
};

/// Each is 0 to insert, 1 to erase or 2 to undo, a place and a length.
struct Editor : Of<Triples> {
  static constexpr auto name = "undoing a cut in mid-text";
  static constexpr auto minimum = "{ { 0, 0, 4 }, { 1, 1, 2 }, { 2, 0, 0 } }";
  static Input draw(Choices& c) {
    const auto next = [](Choices& d, const Ints& sizes) {
      const int size = sizes.back();
      const int kind = size == 0 ? 0 : d.integer(0, 2);
      if (kind == 2) return std::array{2, 0, 0};
      const int place = d.integer(0, size - kind);
      return std::array{kind, place, d.integer(1, kind == 0 ? 20 : size - place)};
    };
    return assay::commands(c, 40, Ints{0}, next, advance);
  }
  static Ints advance(Ints sizes, const std::array<int, 3>& edit) {
    if (edit[0] == 2) sizes.pop_back();
    if (edit[0] != 2) sizes.push_back(sizes.back() + (edit[0] == 0 ? edit[2] : -edit[2]));
    return sizes;
  }
  static bool fails(const Input& edits) {
    Ints sizes = {0};
    bool was_cut = false;
    return std::ranges::any_of(edits, [&](const auto& edit) {
      const auto [kind, place, length] = edit;
      const bool is_cut = kind == 1 && place > 0 && length > 1 && place + length < sizes.back();
      sizes = advance(sizes, edit);
      return std::exchange(was_cut, is_cut) && kind == 2;
    });
  }
};

/// Each is x, y, a width and a height.
struct Cross : Of<std::array<std::array<int, 4>, 2>> {
  static constexpr auto name = "rectangles that cross";
  static constexpr auto minimum = "{ { 0, 1, 3, 1 }, { 1, 0, 1, 3 } }";
  static Input draw(Choices& c) {
    const auto rectangle = [](Choices& d) {
      return std::array{d.integer(0, 500), d.integer(0, 500), d.integer(1, 500), d.integer(1, 500)};
    };
    return {c.draw(rectangle), c.draw(rectangle)};
  }
  static bool fails(const Input& both) {
    const auto spans = [&](std::size_t outer, std::size_t axis) {
      const auto& a = both[outer];
      const auto& b = both[1 - outer];
      return a[axis] < b[axis] && b[axis] + b[axis + 2] < a[axis] + a[axis + 2];
    };
    return (spans(0, 0) && spans(1, 1)) || (spans(1, 0) && spans(0, 1));
  }
};

struct UnstableSort : Of<Pairs> {
  static constexpr auto name = "equal keys in a list past 16";
  static bool is_minimal(const std::string& input) {
    Input items(17);
    items.back().second = 1;
    return input == assay::print(items);
  }
  static bool fails(const Input& items) {
    const std::map<int, int> firsts(items.begin(), items.end());
    return items.size() > 16 && firsts.size() < std::set(items.begin(), items.end()).size();
  }
};

struct Flags : Of<std::pair<std::uint32_t, std::uint32_t>> {
  static constexpr auto name = "two masks share two high bits";
  static constexpr auto minimum = "{ 768, 768 }";
  static bool fails(const Input& masks) {
    return std::popcount((masks.first & masks.second) >> 8U) >= 2;
  }
};

template <template <class...> class List>
using OfApplications = List<NestedBooking, Century, CsvCell, DottedPath, LongRun, Transfers, Packet,
                            Wrapping, Burst, Settings, Diamond, Editor, Cross, UnstableSort, Flags>;

}  // namespace problems
