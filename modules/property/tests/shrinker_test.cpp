#include <gmock/gmock.h>

#include "application_problems.hpp"
#include "shape_problems.hpp"
#include "value_problems.hpp"
#include "workbench.hpp"

namespace assay::detail {
namespace {

template <class Problem>
void expect_minimal() {
  Workbench bench;
  for (std::uint64_t seed = 1; seed <= 3; ++seed) {
    const std::string input = bench.minimal(&problems::falsify<Problem>, seed, 20'000);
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

TEST(Shrinker, ReachesTheMinimaOfValues) { expect_all_minimal(problems::OfValues<Types>()); }

TEST(Shrinker, ReachesTheMinimaOfShapes) { expect_all_minimal(problems::OfShapes<Types>()); }

TEST(Shrinker, ReachesTheMinimaOfApplications) {
  expect_all_minimal(problems::OfApplications<Types>());
}

using problems::Ints;

int sum(const Ints& xs) { return std::accumulate(xs.begin(), xs.end(), 0); }

int to_1000(Choices& c) { return c.integer(0, 1000); }

auto list_from(std::size_t least) {
  return [=](Choices& c) { return c.list(least, 2000, to_1000); };
}

/// The sum and the length that a failing list shrinks to, in far fewer attempts than it has items.
std::string shrink_long_list(FunctionRef<Ints(Choices&)> generator, bool (*fails)(const Ints&)) {
  const auto falsify = [&](Choices& c) -> std::optional<std::string> {
    const Ints xs = generator(c);
    return fails(xs) ? std::optional(print(std::pair(sum(xs), xs.size()))) : std::nullopt;
  };
  Workbench bench;
  std::string found = bench.minimal(falsify, 1);
  EXPECT_LT(bench.attempts(), 1000);
  return found;
}

TEST(LongLists, ShrinkWhenOneItemMatters) {
  EXPECT_EQ(shrink_long_list(list_from(2000), [](const Ints& xs) { return xs[777] >= 900; }),
            "{ 900, 2000 }");
}

TEST(LongLists, ShrinkWhenTheLengthMatters) {
  EXPECT_EQ(shrink_long_list(list_from(0), [](const Ints& xs) { return xs.size() >= 1234; }),
            "{ 0, 1234 }");
}

TEST(LongLists, ShrinkWhenTheTotalMatters) {
  const auto fails = [](const Ints& xs) { return sum(xs) >= 400'500; };
  const auto by_a_loop = [](Choices& c) {
    Ints xs(2000);
    for (int& x : xs) x = to_1000(c);
    return xs;
  };
  EXPECT_EQ(shrink_long_list(list_from(0), fails), "{ 400500, 401 }");
  EXPECT_EQ(shrink_long_list(list_from(1500), fails), "{ 400500, 1500 }");
  EXPECT_EQ(shrink_long_list(by_a_loop, fails), "{ 400500, 2000 }");
}

TEST(LongLists, ShrinkWhenManyOfOneKindMatter) {
  const auto fails = [](const Ints& xs) {
    return std::ranges::count_if(xs, [](int x) { return x % 2 == 1; }) >= 600;
  };
  EXPECT_EQ(shrink_long_list(list_from(0), fails), "{ 600, 600 }");
}

TEST(LongLists, ShrinkWhenAllMustDiffer) {
  const auto fails = [](const Ints& xs) { return std::set(xs.begin(), xs.end()).size() >= 500; };
  EXPECT_EQ(shrink_long_list(list_from(0), fails), "{ 124750, 500 }");
}

unsigned hash_of(const Ints& xs) {
  unsigned hash = 0;
  for (const int x : xs) hash = (hash * 31 + static_cast<unsigned>(x)) % 101;
  return hash;
}

TEST(LongLists, ShrinkWhenAChecksumMatters) {
  EXPECT_EQ(shrink_long_list(list_from(2000), [](const Ints& xs) { return sum(xs) % 97 == 13; }),
            "{ 13, 2000 }");
  EXPECT_EQ(shrink_long_list(list_from(300), [](const Ints& xs) { return hash_of(xs) == 77; }),
            "{ 77, 300 }");
}

TEST(LongLists, AreLeftWhenShrinkingOnlyCreeps) {
  const auto falsify = [](Choices& c) -> std::optional<std::string> {
    const Ints xs = list_from(2000)(c);
    return hash_of(xs) == 13 && sum(xs) > 100'000 ? std::optional("fails") : std::nullopt;
  };
  Workbench bench;
  EXPECT_EQ(bench.minimal(falsify, 1), "fails");
  EXPECT_LT(bench.attempts(), 3000);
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
