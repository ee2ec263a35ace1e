// How often each library finds a problem's failure and shrinks it to the exact minimum. Assay runs
// whole, with a process for each attempt. usage: property_shrinking [SEEDS]
#include <chrono>
#include <cstdio>

#include "application_problems.hpp"
#include "assay/base/text.hpp"
#include "assay/property/regression.hpp"
#include "contest.hpp"
#include "hard_problems.hpp"
#include "shape_problems.hpp"
#include "value_problems.hpp"

namespace {

using namespace problems;
namespace gen = rc::gen;

/// RapidCheck's ranges grow with its size unless they are told not to.
template <class T>
rc::Gen<T> between(T low, T high) {
  return gen::resize(rc::kNominalSize, gen::inRange<T>(low, high + 1));
}

rc::Gen<Expression> expressions() {
  return gen::withSize([](int size) {
    auto number = gen::map(gen::arbitrary<int>(), [](int n) { return Expression{0, n}; });
    if (size == 0) return number;
    const auto operand = gen::scale(0.5, gen::lazy(expressions));
    const auto join = [](char operation, const Expression& a, const Expression& b) {
      return Expression{operation, 0, {a, b}};
    };
    return gen::oneOf(number, gen::apply(join, gen::just('+'), operand, operand),
                      gen::apply(join, gen::just('/'), operand, operand));
  });
}

rc::Gen<HeapPointer> heaps(int least) {
  return gen::withSize([=](int size) {
    if (size == 0) return gen::just(HeapPointer());
    const auto node = gen::mapcat(gen::inRange(least, INT_MAX), [](int key) {
      const auto child = gen::scale(0.5, heaps(key));
      const auto join = [=](const HeapPointer& left, const HeapPointer& right) {
        return std::make_shared<const Heap>(Heap{key, left, right});
      };
      return gen::apply(join, child, child);
    });
    return gen::weightedOneOf<HeapPointer>({{1, gen::just(HeapPointer())}, {3, node}});
  });
}

template <class Problem>
rc::Gen<typename Problem::Input> peer_generator() {
  using Input = typename Problem::Input;
  if constexpr (std::is_same_v<Problem, Calculator>) {
    return expressions();
  } else if constexpr (std::is_same_v<Problem, BinaryHeap>) {
    return heaps(0);
  } else if constexpr (std::is_same_v<Problem, LengthList>) {
    return gen::mapcat(between<std::size_t>(1, 100),
                       [](std::size_t n) { return gen::container<Ints>(n, between(0, 1000)); });
  } else if constexpr (std::is_same_v<Problem, NestedLists>) {
    return gen::container<Input>(gen::container<Ints>(gen::just(0)));
  } else if constexpr (std::is_same_v<Problem, Deletion>) {
    return gen::pair(gen::arbitrary<Ints>(), between<std::size_t>(0, 10));
  } else if constexpr (std::is_same_v<Problem, Coupling>) {
    return gen::container<Input>(between<std::size_t>(0, 10));
  } else if constexpr (std::is_same_v<Input, std::pair<int, int>>) {
    return gen::pair(gen::positive<int>(), gen::positive<int>());
  } else {
    return gen::arbitrary<Input>();
  }
}

struct Score {
  std::int64_t found;
  std::int64_t minimal;
  std::int64_t calls;
  double slowest_ms;
  double total_ms;

  template <class Problem, class Run>
  void add(const Run& run) {
    const auto start = std::chrono::steady_clock::now();
    const contest::Result result = run();
    const double ms =
        std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
    found += result.input ? 1 : 0;
    minimal += result.input && is_minimal<Problem>(*result.input) ? 1 : 0;
    calls += result.calls;
    slowest_ms = std::max(slowest_ms, ms);
    total_ms += ms;
  }

  long mean_calls() const { return found > 0 ? calls / found : 0; }
};

struct Scores {
  Score own;
  Score peer;
};

template <class Problem, bool with_peer>
void compete(std::uint64_t seeds, Scores& totals) {
  const contest::Shared<Scores> shared;
  auto& [own, peer] = *shared;
  contest::for_each_seed(seeds, [&](std::uint64_t seed) {
    (*shared).own.add<Problem>([] { return contest::with_assay<Problem>(1000); });
    if constexpr (with_peer) {
      (*shared).peer.add<Problem>(
          [&] { return contest::with_rapidcheck<Problem>(peer_generator<Problem>(), seed, 1000); });
    }
  });
  std::printf("%-30s %7ld %7ld %9.0f %9.0f", Problem::name, own.minimal, own.mean_calls(),
              own.total_ms / static_cast<double>(seeds), own.slowest_ms);
  with_peer ? std::printf(" %12ld %7ld\n", peer.minimal, peer.mean_calls()) : std::puts("");
  totals.own.minimal += own.minimal;
  totals.peer.minimal += peer.minimal;
}

template <bool with_peer, class... Problem>
void compete_on(const char* title, std::uint64_t seeds,
                assay::detail::Types<Problem...> /*problems*/) {
  std::printf("\n%-30s %7s %7s %9s %9s%s\n", title, "minimal", "calls", "mean ms", "most ms",
              with_peer ? "   RapidCheck   calls" : "");
  Scores totals = {};
  (compete<Problem, with_peer>(seeds, totals), ...);
  std::printf("of %-27lu %7ld", seeds * sizeof...(Problem), totals.own.minimal);
  with_peer ? std::printf(" %40ld\n", totals.peer.minimal) : std::puts("");
}

/// As a report has it: a long one is cut, and ends in a hash of the whole.
template <class List>
std::string reported(const List& xs) {
  return assay::detail::abridged_input({assay::print(xs)}).front();
}

template <std::size_t least>
struct LongList : Of<Ints> {
  static Ints draw(Choices& c) {
    return c.list(least, 20'000, [](Choices& d) { return d.integer(0, 1000); });
  }
};
struct LongWithOneBad : LongList<10'000> {
  static constexpr auto name = "one item matters";
  static bool fails(const Ints& xs) { return LengthList::fails(xs); }
  static bool is_minimal(const std::string& input) {
    Ints xs(10'000);
    xs.back() = 900;
    return input == reported(xs);
  }
};
struct LongEnough : LongList<0> {
  static constexpr auto name = "the length matters";
  static bool fails(const Ints& xs) { return xs.size() >= 10'000; }
  static bool is_minimal(const std::string& input) { return input == reported(Ints(10'000)); }
};
struct LongTotal : LongList<10'000> {
  static constexpr auto name = "the total matters";
  static bool fails(const Ints& xs) {
    return std::accumulate(xs.begin(), xs.end(), 0) >= 4'000'000;
  }
  static bool is_minimal(const std::string& input) {
    Ints xs(6'000);
    xs.resize(10'000, 1000);
    return input == reported(xs);
  }
};
struct LongChecksum : LongList<10'000> {
  static constexpr auto name = "a checksum matters";
  static bool fails(const Ints& xs) { return std::accumulate(xs.begin(), xs.end(), 0) % 97 == 13; }
  static bool is_minimal(const std::string& input) {
    Ints xs(10'000);
    xs.back() = 13;
    return input == reported(xs);
  }
};

struct LongAndDistinct : Of<std::vector<unsigned>> {
  static constexpr auto name = "all must differ";
  static Input draw(Choices& c) { return c.list(10'000, 20'000, assay::any<unsigned>); }
  static bool fails(const Input& xs) { return std::set(xs.begin(), xs.end()).size() >= 10'000; }
  static bool is_minimal(const std::string& input) {
    Input xs(10'000);
    std::iota(xs.begin(), xs.end(), 0U);
    return input == reported(xs);
  }
};

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  using assay::detail::Types;
  const std::uint64_t seeds = argc > 1 ? assay::detail::parse_unsigned(argv[1]).value() : 100;
  compete_on<true>("the challenge", seeds, Challenge<Types>());
  compete_on<false>("values", (seeds + 9) / 10, OfValues<Types>());
  compete_on<false>("shapes", (seeds + 9) / 10, OfShapes<Types>());
  compete_on<false>("applications", (seeds + 9) / 10, OfApplications<Types>());
  compete_on<false>("hard", (seeds + 9) / 10, Hard<Types>());
  compete_on<false>("10,000 items", (seeds + 19) / 20,
                    Types<LongWithOneBad, LongEnough, LongTotal, LongChecksum, LongAndDistinct>());
}
