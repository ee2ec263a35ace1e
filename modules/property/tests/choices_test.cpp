#include <gmock/gmock.h>

#include <cfloat>
#include <climits>
#include <cmath>
#include <numeric>
#include <set>

#include "assay/base/text.hpp"
#include "assay/property/arbitrary.hpp"
#include "assay/property/stateful.hpp"
#include "sampler.hpp"
#include "workbench.hpp"

namespace assay::detail {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr std::uint64_t largest_draw = ~std::uint64_t{0};

template <class T>
auto between(T low, T high) {
  return [=](Choices& c) {
    if constexpr (std::is_floating_point_v<T>) {
      return c.real(low, high);
    } else {
      return c.integer(low, high);
    }
  };
}

class Drawing : public testing::Test, public Workbench {
 protected:
  /// What each of `draws` gives as a case's only one.
  template <class G>
  std::vector<Generated<G>> each_of(G generator, const std::vector<std::uint64_t>& draws) {
    std::vector<Generated<G>> values;
    for (const std::uint64_t draw : draws) values.push_back(replay(generator, {draw}));
    return values;
  }

  template <class G>
  std::vector<Generated<G>> sample(G generator, std::uint64_t size = 50,
                                   std::uint64_t count = 1000) {
    std::vector<Generated<G>> values;
    for (std::uint64_t seed = 0; seed < count; ++seed)
      values.push_back(generate(generator, seed, size));
    return values;
  }

  template <class G>
  std::string refusal(G generator, const std::vector<std::uint64_t>& draws = {}) {
    try {
      replay(generator, draws);
    } catch (const Leaving& refused) {
      return refused.problem;
    }
    return "none";
  }
};

// A change to what these expect changes the meaning of every saved regression.
using StoredFormat = Drawing;

TEST_F(StoredFormat, IntegersCountOutwardsFromTheOneNearestZero) {
  EXPECT_THAT(each_of(between(5, 9), {0, 1, 4, 99}), ElementsAre(5, 6, 9, 9));
  EXPECT_THAT(each_of(between(-9, -5), {0, 1, 4}), ElementsAre(-5, -6, -9));
  EXPECT_THAT(each_of(between(-1, 3), {0, 1, 2, 3, 4}), ElementsAre(0, 1, -1, 2, 3));
  EXPECT_THAT(each_of(between(-3, 1), {0, 1, 2, 3, 4}), ElementsAre(0, 1, -1, -2, -3));
}

TEST_F(StoredFormat, IntegersReachTheirWholeSpan) {
  EXPECT_THAT(each_of(any<std::int64_t>, {largest_draw - 2, largest_draw}),
              ElementsAre(INT64_MAX, INT64_MIN));
  EXPECT_EQ(replay(any<std::uint64_t>, {largest_draw}), UINT64_MAX);
  EXPECT_THAT(each_of(any<std::int8_t>, {253, 255}), ElementsAre(127, -128));
  EXPECT_EQ(print(replay(any<printing::SignedWide>, {0, 1, 2})), "18446744073709551618");
  EXPECT_EQ(print(replay(any<printing::SignedWide>, {1, largest_draw, 7})),
            "-170141183460469231731687303715884105728");
}

TEST_F(StoredFormat, RealsAreACountUnderAScaleAndThenASign) {
  const auto real = [&](std::uint64_t scale, std::uint64_t count, std::uint64_t sign = 0) {
    return replay(any<double>, {scale << 53U | count, sign});
  };
  EXPECT_EQ(real(0, 7), 7.0);
  EXPECT_EQ(real(2, 7, 1), -1.75);
  EXPECT_EQ(real(1074, 1), std::numeric_limits<double>::denorm_min());
  EXPECT_EQ(real(1075, 3), 6.0);
  EXPECT_EQ(real(2046, 0, 1), -INFINITY);
  EXPECT_TRUE(std::isnan(real(2047, 0)));
  EXPECT_TRUE(std::signbit(real(0, 0, 1)));
}

TEST_F(StoredFormat, ARealOutsideItsRangeIsTheSimplest) {
  EXPECT_THAT(each_of(between(2.5, 9.0), {0, 3, 9, 10, largest_draw}),
              ElementsAre(2.5, 3, 9, 2.5, 2.5));
  EXPECT_THAT(each_of(between(-9.0, -2.5), {0, 3}), ElementsAre(-2.5, -3));
}

TEST_F(StoredFormat, StringsAreALengthAndThenCharacters) {
  EXPECT_EQ(replay(any<std::string>, {9, 0, 26, 52, 62, 63, 95, 0xE9, 0xD800, largest_draw}),
            "aA0 !\n\u00E9\uE000\U0010FFFF");
  EXPECT_EQ(replay(any<std::string>, {2, 98, 127}), std::string("\0\x7F", 2));
  EXPECT_TRUE(replay(any<std::u16string>, {2, 1, 0x1F600 - 0x800}) == u"b\U0001F600");
  EXPECT_EQ(replay([](Choices& c) { return c.string(5, "x\u20ACz"); }, {3, 1, 0, 2}), "\u20ACxz");
  EXPECT_EQ(replay([](Choices& c) { return c.string(5, "xyz"); }, {2, 2, 1}), "zy");
}

TEST_F(StoredFormat, ListsAreTheirLengthAboveTheLeastAndThenItems) {
  EXPECT_THAT(replay([](Choices& c) { return c.list(1, 9, between(0, 9)); }, {1, 7, 8}),
              ElementsAre(7, 8));
  EXPECT_THAT(replay([](Choices& c) { return c.list(2, 2, between(0, 9)); }, {7, 8}),
              ElementsAre(7, 8));
  EXPECT_THAT(replay([](Choices& c) { return c.bytes(4); }, {2, 0, 255}), ElementsAre(0, 255));
}

TEST_F(StoredFormat, ALaterEqualKeyReplacesTheEarlierValue) {
  const auto map = [](Choices& c) { return c.map(5, between(0, 9), between(0, 9)); };
  EXPECT_EQ(print(replay(map, {3, 4, 1, 2, 2, 4, 3})), "{ { 2, 2 }, { 4, 3 } }");
  EXPECT_EQ(print(replay(any<std::map<unsigned, unsigned>>, {2, 4, 1, 4, 3})), "{ { 4, 3 } }");
}

TEST_F(StoredFormat, ChoicesAreAPosition) {
  EXPECT_THAT(each_of([](Choices& c) { return c.boolean(); }, {0, 1}), ElementsAre(false, true));
  EXPECT_THAT(each_of(
                  [](Choices& c) {
                    return c.choose({7, 8, 9});
                  },
                  {0, 2, 3}),
              ElementsAre(7, 9, 9));
  EXPECT_EQ(replay([](Choices& c) { return c.choose("xy"); }, {5}), 'y');
  EXPECT_EQ(replay([](Choices& c) { return c.one_of(between(0, 9), between(10, 19)); }, {1, 3}),
            13);
}

TEST_F(StoredFormat, AHistoryIsItsLengthAndThenEachCommand) {
  const auto history = [](Choices& c) {
    const auto next = [](Choices& d, int total) {
      return total < 10 ? std::optional(d.integer(0, 9)) : std::nullopt;
    };
    return commands(c, 8, 0, next, std::plus());
  };
  EXPECT_THAT(replay(history, {2, 1, 2}), ElementsAre(1, 2));
  EXPECT_THAT(replay(history, {8, 6, 6, 6}), ElementsAre(6, 6));
}

TEST_F(Drawing, ARangeOfOneValueOrNoneGivesLowAndDrawsNothing) {
  const auto degenerate = [](Choices& c) {
    return std::tuple{c.integer(3, 3), c.integer(5, 1), c.real(2.0, 2.0), c.real(4.0, 1.0),
                      c.real_below(6.0, 6.0)};
  };
  EXPECT_EQ(generate(degenerate, 1), std::tuple(3, 5, 2.0, 4.0, 6.0));
  EXPECT_THAT(draws(), IsEmpty());
}

TEST_F(Drawing, ValuesStayInTheirRanges) {
  using testing::AllOf, testing::Ge, testing::Le, testing::Lt;
  EXPECT_THAT(sample(between(-7, 1000)), Each(AllOf(Ge(-7), Le(1000))));
  EXPECT_THAT(sample(between(0.1F, 0.3F)), Each(AllOf(Ge(0.1F), Le(0.3F))));
  EXPECT_THAT(sample([](Choices& c) { return c.real_below(0, 1); }), Each(AllOf(Ge(0), Lt(1))));
  EXPECT_THAT(sample(between(-HUGE_VAL, HUGE_VAL)), Each(AllOf(Ge(-DBL_MAX), Le(DBL_MAX))));
  EXPECT_THAT(sample([](Choices& c) { return c.list(2, 5, any<int>).size(); }),
              Each(AllOf(Ge(2), Le(5))));
}

TEST_F(Drawing, StringsAreUtf8AndTheirLimitCountsCodePoints) {
  std::size_t most_bytes = 0;
  for (const std::string& text : sample([](Choices& c) { return c.string(4); })) {
    ASSERT_TRUE(is_utf8(text)) << print(text);
    ASSERT_LE(
        std::count_if(text.begin(), text.end(), [](char unit) { return (unit & 0xC0) != 0x80; }),
        4);
    most_bytes = std::max(most_bytes, text.size());
  }
  EXPECT_GT(most_bytes, 4U);
}

TEST_F(Drawing, StringsHavePaddingAndWhatParsersLookFor) {
  std::map<std::string, int> seen;
  for (const std::string& text : sample(any<std::string>, 50, 2000)) {
    const bool has_word = text.find_first_not_of(' ') != std::string::npos;
    seen["two spaces last"] += has_word && text.ends_with("  ") ? 1 : 0;
    seen["a space first"] += has_word && text.starts_with(' ') ? 1 : 0;
    seen["CRLF"] += text.find("\r\n") != std::string::npos ? 4 : 0;
  }
  EXPECT_THAT(seen, Each(testing::Pair(testing::_, testing::Ge(60))));
}

TEST_F(Drawing, TheImpossibleIsRefused) {
  EXPECT_THAT(refusal([](Choices& c) { return c.choose(std::vector<int>()); }),
              HasSubstr("no items"));
  EXPECT_THAT(refusal([](Choices& c) { return c.string(3, "\xFF"); }), HasSubstr("not UTF-8"));
}

TEST_F(Drawing, PastItsEndAReplayDrawsAfreshTheSameWayEachTime) {
  const auto numbers = [](Choices& c) { return c.list(20, 20, any<unsigned>); };
  const auto first = replay(numbers, {5});
  generate(numbers, 99);
  EXPECT_EQ(replay(numbers, {5}), first);
  EXPECT_EQ(first[0], 5U);
  EXPECT_GT(std::set(first.begin(), first.end()).size(), 3U);
}

TEST_F(Drawing, TheRecordedDrawsReplayTheCase) {
  const auto mixture = any<std::tuple<std::vector<std::string>, std::map<int, float>,
                                      std::optional<double>, std::vector<std::string>>>;
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    const std::string made = print(generate(mixture, seed, seed % 20));
    ASSERT_EQ(print(replay(mixture, draws())), made);
  }
}

// Each of these is drawn by a short cut, which a replay does not take.
TEST_F(Drawing, WhatIsDrawnInOneGoReplaysToo) {
  const auto expect_replays = [&](const auto& generator) {
    for (std::uint64_t seed = 0; seed < 240; ++seed) {
      const std::string made = print(generate(generator, seed, seed / 2));
      const std::vector<std::uint64_t> recorded = draws();
      ASSERT_EQ(print(replay(generator, recorded)), made);
      ASSERT_EQ(draws(), recorded);
    }
  };
  expect_replays(
      any<std::tuple<std::vector<std::int8_t>, std::vector<std::uint64_t>, std::vector<bool>>>);
  expect_replays(any<std::tuple<std::vector<float>, std::vector<double>, std::string>>);
  expect_replays(any<std::tuple<std::set<std::int8_t>, std::map<std::int64_t, std::set<bool>>>>);
  expect_replays([](Choices& c) {
    return std::tuple{c.list(50, between(-1.0, 0.0)), c.list(50, between(-2.0F, 3.0F))};
  });
}

TEST_F(Drawing, LongSetsHaveKeysThatAreConsecutiveOrFarApart) {
  std::map<std::string, int> seen;
  for (const auto& keys : sample(any<std::set<int>>, 100)) {
    if (keys.size() < 20) continue;
    const std::int64_t width = std::int64_t{*keys.rbegin()} - *keys.begin();
    seen["consecutive"] += width + 1 == std::ssize(keys) ? 1 : 0;
    seen["far apart"] += width > INT_MAX ? 1 : 0;
  }
  EXPECT_THAT(seen, ElementsAre(testing::Pair("consecutive", testing::Ge(30)),
                                testing::Pair("far apart", testing::Ge(30))));
}

// A run that `assay::maximize` steers writes each case down.
TEST_F(Drawing, WritingACaseDownKeepsItsKeysDistinct) {
  const auto keys = [](Choices& c) {
    const auto sorted = c.draw<std::set<int>>();
    return std::pair(sorted, c.unique_list(40, between(0, 1'000'000)));
  };
  const auto written_down = [&](Choices& c) {
    Sample written;
    Sampler sampler(draws_of(c), written);
    Choices through(sampler);
    return keys(through);
  };
  Workbench plain;
  for (std::uint64_t seed = 0; seed < 48; ++seed) {
    ASSERT_EQ(generate(written_down, seed, 100), plain.generate(keys, seed, 100));
  }
}

TEST_F(Drawing, OnlyTheOutermostValuesAreShown) {
  replay(
      [](Choices& c) { return c.list(3, between(0, 9)).size() + c.string(2).size() + c.boolean(); },
      {2, 4, 5, 1, 1, 1});
  EXPECT_THAT(shown(), ElementsAre("{ 4, 5 }", "\"b\"", "true"));
}

TEST_F(Drawing, TheFirstCasesTakeAnEdgeBySeed) {
  const auto edges = [](Choices& c) {
    return std::tuple{c.draw<int>(), c.integer(3, 900), c.real(-1.5, 2.5), c.draw<float>()};
  };
  for (std::uint64_t size = 0; size < 4; ++size) {
    EXPECT_EQ(generate(edges, 8, size), std::tuple(INT_MIN, 3, -1.5, -FLT_MAX));
    EXPECT_EQ(generate(edges, 9, size), std::tuple(INT_MAX, 900, 2.5, FLT_MAX));
    const auto zeros = generate(edges, 10, size);
    EXPECT_EQ(zeros, std::tuple(0, std::get<1>(zeros), 0.0, 0.0F));
    EXPECT_THAT(generate(any<std::string>, 8, size), IsEmpty());
  }
  EXPECT_NE(generate(edges, 11, 3), generate(edges, 15, 3));
  EXPECT_NE(generate(edges, 8, 4), generate(edges, 12, 4));
}

TEST_F(Drawing, InputsGrowWithSizeUpTo100) {
  const auto longest = [&](std::uint64_t size) {
    const auto lengths =
        sample([](Choices& c) { return c.draw<std::vector<bool>>().size(); }, size, 300);
    return *std::max_element(lengths.begin(), lengths.end());
  };
  EXPECT_EQ(longest(5), 5U);
  EXPECT_EQ(longest(96), 96U);
  EXPECT_THAT(longest(5000), testing::AllOf(testing::Ge(255U), testing::Le(257U)));
}

TEST_F(Drawing, LaterCasesFavourSmallValuesBoundsAndNeighbours) {
  std::map<std::string, int> seen;
  for (const auto& [a, b] : sample(any<std::pair<int, int>>, 100, 5000)) {
    seen["small"] += a > -100 && a < 100 ? 1 : 0;
    seen["bound"] += a == INT_MIN || a == INT_MAX ? 1 : 0;
    seen["large and equal"] += a == b && a > 1000 ? 1 : 0;
    seen["large and adjacent"] += std::abs(std::int64_t{a} - b) == 1 && a > 1000 ? 1 : 0;
  }
  EXPECT_THAT(seen, Each(testing::Pair(testing::_, testing::Ge(10))));
}

TEST_F(Drawing, SomeListsAreSortedOrOfOneSign) {
  std::map<std::string, int> seen;
  for (const auto& xs : sample(any<std::vector<int>>, 100, 2000)) {
    if (std::set(xs.begin(), xs.end()).size() < 10) continue;
    seen["rising"] += std::ranges::is_sorted(xs) ? 1 : 0;
    seen["falling"] += std::ranges::is_sorted(xs, std::greater()) ? 1 : 0;
    seen["negative"] += std::ranges::max(xs) < 0 ? 1 : 0;
  }
  EXPECT_THAT(seen, Each(testing::Pair(testing::_, testing::Ge(20))));
}

TEST_F(Drawing, SomeStringsAreLiteralsOrResembleEarlierOnes) {
  std::map<std::string, int> seen;
  for (const auto& [a, b] : sample(any<std::pair<std::string, std::string>>, 20, 5000)) {
    seen["null"] += a == "null" ? 1 : 0;
    seen["prefix"] += b.size() > 2 && a.size() > b.size() && a.starts_with(b) ? 1 : 0;
  }
  EXPECT_THAT(seen, Each(testing::Pair(testing::_, testing::Ge(10))));
}

TEST_F(Drawing, RealsIncludeTheSpecialOnes) {
  std::set<std::pair<int, bool>> classes;
  for (const double x : sample(any<double>)) classes.emplace(std::fpclassify(x), std::signbit(x));
  for (const int kind : {FP_ZERO, FP_SUBNORMAL, FP_NORMAL, FP_INFINITE}) {
    EXPECT_TRUE(classes.contains({kind, false}) && classes.contains({kind, true})) << kind;
  }
  EXPECT_TRUE(classes.contains({FP_NAN, false}));
}

// The suite runs under each compiler. This changes whenever generation is tuned.
TEST_F(Drawing, ASeedGivesTheSameCasesOnEveryCompiler) {
  const auto mixture = [](Choices& c) {
    return std::tuple{c.draw<std::map<std::string, std::vector<double>>>(), c.real(-3.0, 1e9),
                      c.draw<std::variant<std::int64_t, std::optional<float>>>()};
  };
  EXPECT_EQ(stable_hash(print(sample(mixture, 12, 200))), 1114301269969432692U);
}

TEST_F(Drawing, ACaseThatDrawsTooMuchGetsZeros) {
  const auto last = [](Choices& c) {
    for (std::size_t count = 0; count < Tape::capacity; ++count) c.boolean();
    return c.list(50, 50, any<int>);
  };
  EXPECT_THAT(generate(last, 1), Each(0));
}

int plain_tree(Choices& c) {
  if (c.integer(0, 9) == 0) return 1;
  const int left = plain_tree(c);
  return left + plain_tree(c);
}

int spanned_tree(Choices& c) {
  if (!c.boolean()) return 1;
  const auto children = c.list(5, 5, spanned_tree);
  return std::accumulate(children.begin(), children.end(), 0);
}

int endless_tree(Choices& c) {
  return c.one_of([](Choices& d) { return endless_tree(d); });
}

TEST_F(Drawing, RecursionEnds) {
  for (const std::uint64_t size : {0U, 100U}) {
    EXPECT_THAT(sample(plain_tree, size, 50), Each(testing::Lt(20'000)));
    EXPECT_THAT(sample(spanned_tree, size, 50), Each(testing::Lt(50'000)));
  }
  EXPECT_THAT(refusal(endless_tree), HasSubstr("does not recurse first"));
}

}  // namespace
}  // namespace assay::detail
