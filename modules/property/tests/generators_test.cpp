// The generators that are built on the basic draws: what they give, and what they shrink to.
#include <gmock/gmock.h>

#include <filesystem>
#include <set>

#include "assay/base/pattern.hpp"
#include "assay/property/arbitrary.hpp"
#include "assay/test.hpp"
#include "workbench.hpp"

namespace generator_tests {
namespace {

using namespace std::chrono_literals;
using assay::any;
using assay::Choices;
using testing::HasSubstr;

struct Entry {
  int id;
  std::string name;
};
struct Chain {
  std::optional<Entry> entry;
  std::vector<Chain> links;
};
struct Sum;
using Term = std::variant<std::unique_ptr<Sum>, int>;
struct Sum {
  Term left;
  Term right;
};
struct Loop {
  std::unique_ptr<Loop> next;
};
struct Packet {
  std::uint8_t header[2];
  std::string body;
};
struct Fixed {
  const int id;
  unsigned flag : 1;
};
struct Special {
  int value;
};

}  // namespace
}  // namespace generator_tests

namespace assay {
template <std::same_as<generator_tests::Special> T>
struct Arbitrary<T> {
  static T draw(Choices& /*c*/) { return {42}; }
};
}  // namespace assay

namespace generator_tests {
namespace {

class Generators : public testing::Test, public assay::detail::Workbench {
 protected:
  /// What the failures of ten seeds shrink to.
  template <class G, class Fails>
  std::set<std::string> shrunk(G generator, Fails fails) {
    const auto falsify = [&](Choices& c) -> std::optional<std::string> {
      const auto value = generator(c);
      return fails(value) ? std::optional(assay::print(value)) : std::nullopt;
    };
    std::set<std::string> found;
    for (std::uint64_t seed = 0; seed < 10; ++seed) found.insert(minimal(falsify, seed));
    return found;
  }

  template <class G>
  std::string refusal(G generator) {
    try {
      generate(generator, 1);
    } catch (const assay::detail::Leaving& leaving) {
      return leaving.problem;
    }
    return "no refusal";
  }
};

constexpr auto always = [](const auto& /*value*/) { return true; };

TEST_F(Generators, AggregatesNeedNoMacro) {
  EXPECT_EQ(assay::print(replay(any<Entry>, {3, 1, 1})), R"(Entry{ .id = 2, .name = "b" })");
  EXPECT_EQ(assay::print(replay(any<Packet>, {1, 2, 0})),
            R"(Packet{ .header = { 1, 2 }, .body = "" })");
  EXPECT_EQ(assay::print(replay(any<Fixed>, {1, 3})), "Fixed{ 1, 1 }");
  EXPECT_EQ(generate(any<Special>, 1).value, 42);
  EXPECT_SAME(
      shrunk(any<Chain>, [](const Chain& chain) { return !chain.links.empty(); }),
      {"Chain{ .entry = std::nullopt, .links = { Chain{ .entry = std::nullopt, .links = {} } } }"});
  EXPECT_SAME(shrunk(any<Sum>, always), {"Sum{ .left = 0, .right = 0 }"});
  EXPECT_THAT(refusal(any<Loop>), HasSubstr("Loop has no finite value"));
}

TEST_F(Generators, BoundsMayHaveTwoTypes) {
  const std::vector<int> items(3);
  EXPECT_EQ(replay([&](Choices& c) { return c.integer(0, items.size() - 1); }, {9}),
            std::size_t{2});
  EXPECT_THAT(refusal([&](Choices& c) { return c.integer(-1, items.size()); }),
              HasSubstr("a negative bound"));
  static_assert(std::is_same_v<decltype(std::declval<Choices&>().integer<long>(-1, 2U)), long>);
}

TEST_F(Generators, HaveALeastLength) {
  EXPECT_SAME(shrunk([](Choices& c) { return c.string(2, 9); }, always), {R"("aa")"});
  EXPECT_SAME(shrunk([](Choices& c) { return c.string(3, 9, "éx"); }, always), {R"("ééé")"});
  EXPECT_SAME(shrunk([](Choices& c) { return c.bytes(1, 9); }, always), {"{ 0 }"});
  EXPECT_THAT(refusal([](Choices& c) { return c.string(1, 2, ""); }), HasSubstr("not empty"));
}

TEST_F(Generators, UniqueListsHaveNoItemTwice) {
  int discards = 0;
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    try {
      const auto digits = generate(
          [](Choices& c) {
            return c.unique_list(8, 50, [](Choices& d) { return d.integer(0, 9); });
          },
          seed);
      EXPECT_GE(digits.size(), 8U);
      EXPECT_EQ(std::set(digits.begin(), digits.end()).size(), digits.size());
    } catch (const assay::detail::Leaving&) {
      ++discards;
    }
  }
  EXPECT_LT(discards, 50);
  EXPECT_EQ(refusal([](Choices& c) { return c.unique_list(3, 3, any<bool>); }), "");
}

TEST_F(Generators, UniqueListsShrink) {
  EXPECT_SAME(shrunk([](Choices& c) { return c.unique_list(3, 50, any<int>); }, always),
              {"{ 0, 1, -1 }"});
  EXPECT_SAME(shrunk([](Choices& c) { return c.unique_list(50, any<std::string>); },
                     [](const auto& xs) { return xs.size() > 2; }),
              {R"({ "", "a", "b" })"});
  EXPECT_SAME(shrunk([](Choices& c) { return c.unique_list(1, 50, any<unsigned>); },
                     [](const auto& xs) { return !std::ranges::is_sorted(xs); }),
              {"{ 1, 0 }"});
}

TEST_F(Generators, WeightsAreHeededAndTheFirstIsSimplest) {
  const auto verb = [](Choices& c) {
    return c.weighted<std::string>(0, "never", 9, "get", 1.0,
                                   [](Choices& d) { return d.string(0); });
  };
  std::map<std::string, int> counts;
  for (std::uint64_t seed = 0; seed < 2000; ++seed) ++counts[generate(verb, seed)];
  EXPECT_EQ(counts.size(), 2U);
  EXPECT_NEAR(counts["get"], 1800, 60);
  EXPECT_SAME(shrunk(verb, always), {R"("get")"});
  EXPECT_THAT(refusal([](Choices& c) { return c.weighted(-1, 5); }), HasSubstr("the weight -1"));
  EXPECT_THAT(refusal([](Choices& c) { return c.weighted(0, 5); }), HasSubstr("no weight above 0"));
}

TEST_EACH_F(Generators, TextMatchesItsPattern, (const char* pattern, const std::string& simplest),
            {{R"(^[a-z]+@\w{2,5}\.(?:com|org)$)", "a@aa.com"},
             {R"(-?(0|[1-9]\d*)(\.\d+)?)", "0"},
             {R"((?<x>ab|)*?c{3,}[^\s\d]\W.)", "ccca a"},
             {R"([]a-c-][é-ë\x{1F600}]\t\x41[\x{100}-\x{10FFFF}]|}\])", "aé\tAĀ"},
             {"", ""}}) {
  const auto text = [&](Choices& c) { return c.matching(pattern); };
  const assay::detail::Pattern whole(pattern, assay::detail::Pattern::Extent::whole);
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    const std::string made = generate(text, seed, seed / 2);
    ASSERT_TRUE(whole.matches(made)) << assay::print(made);
    ASSERT_EQ(replay(text, draws()), made);
  }
  EXPECT_EQ(replay(text, std::vector<std::uint64_t>(20)), simplest);
}

TEST_F(Generators, MatchingTextShrinks) {
  EXPECT_SAME(shrunk([](Choices& c) { return c.matching(R"(\w+(, \w+)*)"); },
                     [](const std::string& text) { return std::ranges::count(text, ',') > 1; }),
              {R"("a, a, a")"});
}

TEST_EACH_F(Generators, APatternThatCannotBeMadeSaysWhy, (const char* pattern, const char* why),
            {{"(a", "malformed"},
             {R"((a)\1)", "a back-reference"},
             {"(?=a)b", "a look-around"},
             {"(?<!a>)b", "a look-around"},
             {"a^b", "an anchor"},
             {"a*+a", "a possessive"},
             {"[[:digit:]]", "a POSIX class"},
             {R"([^\s\S])", "no character"}}) {
  EXPECT_THAT(refusal([&](Choices& c) { return c.matching(pattern); }), HasSubstr(why));
}

TEST_F(Generators, APathStaysBelowItsFolder) {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    const auto path = generate(any<std::filesystem::path>, seed, seed / 2);
    ASSERT_TRUE(path.is_relative() && path.has_filename() && path == path.lexically_normal())
        << path;
    ASSERT_NE(*path.begin(), "..");
  }
  EXPECT_SAME(
      shrunk(any<std::filesystem::path>, [](const auto& path) { return path.has_parent_path(); }),
      {R"("a/a")"});
}

TEST_F(Generators, TimesShrinkTowardsTheEpoch) {
  using std::chrono::sys_seconds;
  EXPECT_SAME(shrunk(any<sys_seconds>, [](sys_seconds time) { return time > sys_seconds(9s); }),
              {"time_point(10s)"});
  EXPECT_SAME(shrunk([](Choices& c) { return c.time(sys_seconds(5s), sys_seconds(1h)); }, always),
              {"time_point(5s)"});
  EXPECT_EQ(replay([](Choices& c) { return c.time(1ms, 1s); }, {5000}), 1s);
}

}  // namespace
}  // namespace generator_tests
