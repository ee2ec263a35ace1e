// How often each library finds a planted bug in 100 cases, with its default generator of the
// input's type. usage: property_finding [SEEDS]
#include <algorithm>
#include <cstdio>
#include <map>

#include "assay/base/text.hpp"
#include "contest.hpp"

namespace {

using Ints = std::vector<int>;

template <class T>
struct Bug {
  using Input = T;
  static T draw(assay::Choices& c) { return c.draw<T>(); }
  static bool valid(const T& /*input*/) { return true; }
};

struct Midpoint : Bug<std::pair<int, int>> {
  static constexpr auto name = "(low + high) / 2 overflows";
  static bool fails(const Input& ends) {
    int sum = 0;
    return __builtin_add_overflow(ends.first, ends.second, &sum);
  }
};

struct Negation : Bug<int> {
  static constexpr auto name = "printing negates INT_MIN";
  static bool fails(int n) {
    int magnitude = 0;
    return n < 0 && __builtin_sub_overflow(0, n, &magnitude);
  }
};

struct Search : Bug<std::pair<Ints, int>> {
  static constexpr auto name = "a search misses the last item";
  static bool fails(Input input) {
    auto& [xs, key] = input;
    std::sort(xs.begin(), xs.end());
    return xs.size() > 1 && std::binary_search(xs.begin(), xs.end(), key) !=
                                std::binary_search(xs.begin(), xs.end() - 1, key);
  }
};

struct Varint : Bug<std::uint32_t> {
  static constexpr auto name = "a varint's size uses <= for <";
  static bool fails(std::uint32_t n) {
    const int claimed = n <= 1U << 7U    ? 1
                        : n <= 1U << 14U ? 2
                        : n <= 1U << 21U ? 3
                        : n <= 1U << 28U ? 4
                                         : 5;
    int written = 1;
    for (; n >= 0x80; n >>= 7U) ++written;
    return claimed != written;
  }
};

struct Buffer : Bug<std::string> {
  static constexpr auto name = "text outgrows 64 bytes";
  static bool fails(const std::string& text) { return text.size() >= 64; }
};

struct Clamp : Bug<std::vector<double>> {
  static constexpr auto name = "a clamp lets NaN through";
  static bool fails(const Input& xs) {
    return !std::all_of(xs.begin(), xs.end(),
                        [](double x) { return std::clamp(x, 0.0, 1.0) <= 1; });
  }
};

struct Truncation : Bug<std::string> {
  static constexpr auto name = "a cut splits a character";
  static bool fails(const std::string& text) {
    return assay::detail::is_utf8(text) && !assay::detail::is_utf8(text.substr(0, 8));
  }
};

struct Escaping : Bug<std::string> {
  static constexpr auto name = "\\ is not escaped before \"";
  static bool fails(const std::string& text) { return text.find("\\\"") != std::string::npos; }
};

struct DuplicateKey : Bug<std::vector<std::pair<std::string, int>>> {
  static constexpr auto name = "insert keeps a key's old value";
  static bool fails(const Input& entries) {
    const std::map<std::string, int> inserted(entries.begin(), entries.end());
    const std::map<std::string, int> assigned(entries.rbegin(), entries.rend());
    return std::any_of(inserted.begin(), inserted.end(), [&](const auto& entry) {
      return !entry.first.empty() && assigned.at(entry.first) != entry.second;
    });
  }
};

/// Each command is its kind, modulo 3, and a key.
struct Tombstone : Bug<std::vector<std::pair<std::uint8_t, int>>> {
  static constexpr auto name = "put, erase, put, get of one key";
  static bool fails(const Input& commands) {
    constexpr std::array<int, 4> order = {0, 1, 0, 2};
    std::map<int, std::size_t> reached;
    return std::any_of(commands.begin(), commands.end(), [&](const auto& command) {
      std::size_t& steps = reached[command.second];
      return order[steps] == command.first % 3 && ++steps == order.size();
    });
  }
};

struct Found {
  int own;
  int peer;
};

template <class Problem>
void compete(std::uint64_t seeds, Found& missed) {
  const contest::Shared<Found> found;
  contest::for_each_seed(seeds, [&](std::uint64_t seed) {
    const auto generator = rc::gen::arbitrary<typename Problem::Input>();
    (*found).own += contest::with_assay<Problem>(100, 0).input ? 1 : 0;
    (*found).peer += contest::with_rapidcheck<Problem>(generator, seed, 100, false).input ? 1 : 0;
  });
  std::printf("%-34s %6d %11d\n", Problem::name, (*found).own, (*found).peer);
  missed.own += static_cast<int>(seeds) - (*found).own;
  missed.peer += static_cast<int>(seeds) - (*found).peer;
}

template <class... Problem>
void compete_on(std::uint64_t seeds) {
  std::printf("\nfound, of %-24lu %6s %11s\n", seeds, "Assay", "RapidCheck");
  Found missed = {};
  (compete<Problem>(seeds, missed), ...);
  std::printf("%-34s %6d %11d\n", "missed in all", missed.own, missed.peer);
}

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  compete_on<Midpoint, Negation, Search, Varint, Buffer, Clamp, Truncation, Escaping, DuplicateKey,
             Tombstone>(argc > 1 ? assay::detail::parse_unsigned(argv[1]).value() : 100);
}
