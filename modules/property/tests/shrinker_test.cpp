#include <gmock/gmock.h>

#include "further_problems.hpp"
#include "workbench.hpp"

namespace assay::detail {
namespace {

template <class Problem>
void expect_minimal() {
  Workbench bench;
  for (std::uint64_t seed = 1; seed <= 3; ++seed) {
    const std::string input = bench.minimal(&problems::falsify<Problem>, seed, 5000);
    EXPECT_TRUE(problems::is_minimal<Problem>(input))
        << Problem::name << ", seed " << seed << ": " << input;
    EXPECT_LT(bench.attempts(), 1000) << Problem::name;
  }
}

template <class... Problem>
void expect_all_minimal(Types<Problem...> /*problems*/) {
  (expect_minimal<Problem>(), ...);
}

TEST(Shrinker, ReachesTheMinimaOfTheChallenge) { expect_all_minimal(problems::Challenge<Types>()); }

TEST(Shrinker, ReachesTheMinimaOfFurtherProblems) {
  expect_all_minimal(problems::Further<Types>());
}

/// The sum and the length that a failing list of `least` to 10,000 shrinks to.
std::string shrink_long_list(std::size_t least, bool (*fails)(int sum, std::size_t length)) {
  const auto falsify = [&](Choices& c) -> std::optional<std::string> {
    const auto xs = c.list(least, 10'000, [](Choices& d) { return d.integer(0, 1000); });
    const int sum = std::accumulate(xs.begin(), xs.end(), 0);
    return fails(sum, xs.size()) ? std::optional(print(std::pair(sum, xs.size()))) : std::nullopt;
  };
  Workbench bench;
  std::string found = bench.minimal(falsify, 1);
  EXPECT_LT(bench.attempts(), 1000);
  return found;
}

TEST(Shrinker, ALongListTakesFewAttemptsWhenOneItemMatters) {
  EXPECT_EQ(shrink_long_list(10'000, [](int sum, std::size_t) { return sum >= 900; }),
            "{ 900, 10000 }");
}

TEST(Shrinker, ALongListTakesFewAttemptsWhenItsLengthMatters) {
  EXPECT_EQ(shrink_long_list(0, [](int, std::size_t length) { return length >= 2345; }),
            "{ 0, 2345 }");
}

TEST(Shrinker, ALongListTakesFewAttemptsWhenItsTotalMatters) {
  EXPECT_EQ(shrink_long_list(0, [](int sum, std::size_t) { return sum >= 1'000'500; }),
            "{ 1000500, 1001 }");
}

TEST(Shrinker, ALongListOfFixedLengthTakesFewAttemptsWhenItsTotalMatters) {
  EXPECT_EQ(shrink_long_list(10'000, [](int sum, std::size_t) { return sum >= 4'000'000; }),
            "{ 4000000, 10000 }");
}

TEST(Shrinker, FindLeastIsExactAndQuick) {
  for (const std::uint64_t least : {0ULL, 1ULL, 2ULL, 9ULL, 1000ULL, 1ULL << 40U, ~0ULL}) {
    int calls = 0;
    EXPECT_EQ(find_least(~0ULL, [&](std::uint64_t n) { return ++calls, n >= least; }), least);
    EXPECT_LE(calls, static_cast<int>(std::bit_width(least)) + 12);
  }
}

}  // namespace
}  // namespace assay::detail
