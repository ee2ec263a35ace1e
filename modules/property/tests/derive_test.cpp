// Arbitrary and ASSAY_DERIVE. The draws here pin a stored format.
#include "assay/property/derive.hpp"

#include <gmock/gmock.h>

#include <bitset>
#include <chrono>
#include <deque>
#include <forward_list>
#include <list>
#include <queue>
#include <set>
#include <stack>
#include <unordered_map>
#include <unordered_set>

#include "workbench.hpp"

namespace shop {

struct Item {
  std::string name;
  int price;
};
enum class Color { red, green, blue };
ASSAY_DERIVE_ENUM(Color, green, red, blue);

}  // namespace shop

static int cents(assay::Choices& c) { return c.integer(100, 999); }
ASSAY_DERIVE(shop::Item, name, (price, cents));

namespace {

using assay::any;
using assay::Choices;
using testing::HasSubstr;

template <class T>
struct Box {
  T value;
};
template <class T>
ASSAY_DERIVE(Box<T>, value);

template <class A, class B>
struct Both {
  const A first;
  const B second;
};
template <class A, class B>
ASSAY_DERIVE((Both<A, B>), first, (second, [](Choices& c) { return c.integer<B>(1, 9); }));

struct Nothing {};
ASSAY_DERIVE(Nothing);

struct Chain {
  unsigned value;
  std::unique_ptr<Chain> next;
};
ASSAY_DERIVE(Chain, value, (next, assay::or_null));

struct Sum;
struct Term {
  std::variant<std::unique_ptr<Sum>, unsigned, bool> node;
};
struct Sum {
  Term left;
  Term right;
};
ASSAY_DERIVE(Term, node);
ASSAY_DERIVE(Sum, left, right);

struct Pong;
struct Ping {
  std::variant<std::unique_ptr<Pong>, unsigned> next;
};
struct Pong {
  std::variant<std::unique_ptr<Ping>, bool> next;
};
ASSAY_DERIVE(Ping, next);
ASSAY_DERIVE(Pong, next);

struct Rose {
  std::vector<Rose> children;
};
ASSAY_DERIVE(Rose, children);

struct Endless {
  std::pair<int, std::shared_ptr<Endless>> next;
};
ASSAY_DERIVE(Endless, next);

struct Opaque {
  int secret = 0;
  void* handle = nullptr;
};
struct HoldsOpaque {
  Opaque opaque;
};
ASSAY_DERIVE(HoldsOpaque, (opaque, [](Choices&) { return Opaque(); }));

struct OnlyPrinted {
  std::string_view text;
};
ASSAY_DERIVE(OnlyPrinted, text);

struct Cached {
  unsigned id;
  Opaque cache = {7};
  char buffer[20];
  unsigned flag : 1;
};
ASSAY_DERIVE(Cached, id, (cache, assay::omitted), (buffer, assay::omitted), (flag, assay::omitted));

struct Frozen {
  const unsigned skipped;
  const unsigned id;
  const int limit = 9;
};
ASSAY_DERIVE(Frozen, (skipped, assay::omitted), id, (limit, assay::omitted));

struct Grove {
  std::vector<Grove> trees;
};
ASSAY_DERIVE(Grove, (trees, [](Choices& c) { return c.list(2, any<Grove>); }));

struct Extended : Nothing, Box<bool> {
  std::optional<std::string> note;
};
ASSAY_DERIVE(Extended, value, note);

enum class Level : unsigned char { low, high, last = high, count };
ASSAY_DERIVE_ENUM(Level, low, (count, assay::omitted), high, (last, assay::omitted));
enum Side { port, starboard, larboard = port };
ASSAY_DERIVE_ENUM(Side, port, starboard, larboard);

/// As much of std::expected as its generator and printer use.
struct Result {
  using value_type = unsigned;
  using error_type = bool;
  struct unexpected_type {
    explicit unexpected_type(bool from) : error(from) {}
    bool error;
  };
  explicit Result(unsigned from) : held(from) {}
  explicit Result(unexpected_type from) : held(from.error) {}
  bool has_value() const { return held.index() == 0; }
  unsigned value() const { return std::get<0>(held); }
  bool error() const { return std::get<1>(held); }
  std::variant<unsigned, bool> held;
};

class Types : public testing::Test, public assay::detail::Workbench {
 protected:
  template <class T>
  std::string of(const std::vector<std::uint64_t>& draws) {
    return assay::detail::input_text(replay(any<T>, draws));
  }
};

TEST_F(Types, ContainersAreALengthAndThenItems) {
  const std::vector<std::uint64_t> draws = {3, 2, 1, 2};
  EXPECT_EQ(of<std::vector<unsigned>>(draws), "{ 2, 1, 2 }");
  EXPECT_EQ(of<std::deque<unsigned>>(draws), "{ 2, 1, 2 }");
  EXPECT_EQ(of<std::list<unsigned>>(draws), "{ 2, 1, 2 }");
  EXPECT_EQ(of<std::forward_list<unsigned>>({2, 1, 2}), "{ 1, 2 }");
  EXPECT_EQ(of<std::set<unsigned>>(draws), "{ 1, 2 }");
  EXPECT_EQ(of<std::multiset<unsigned>>(draws), "{ 1, 2, 2 }");
  EXPECT_EQ(of<std::unordered_set<unsigned>>(draws), "{ 1, 2 }");
  EXPECT_EQ(of<std::stack<unsigned>>(draws), "{ 2, 1, 2 }");
  EXPECT_EQ(of<std::priority_queue<unsigned>>(draws), "{ 2, 2, 1 }");
  EXPECT_EQ((of<std::multimap<unsigned, bool>>({2, 4, 0, 4, 1})), "{ { 4, false }, { 4, true } }");
  EXPECT_EQ((of<std::unordered_map<unsigned, bool>>({2, 4, 0, 4, 1})), "{ { 4, true } }");
}

TEST_F(Types, AMapsValuesNeedNotBeAssignable) {
  EXPECT_EQ((of<std::map<bool, Both<bool, int>>>({2, 1, 0, 0, 1, 1, 4})),
            "{ { true, Both{ .first = true, .second = 5 } } }");
}

TEST_F(Types, ProductsAreTheirPartsFromTheLeft) {
  EXPECT_EQ((of<std::array<unsigned, 3>>({1, 2, 3})), "{ 1, 2, 3 }");
  EXPECT_EQ((of<std::pair<unsigned, bool>>({5, 0})), "{ 5, false }");
  EXPECT_EQ((of<std::tuple<unsigned, std::string, int>>({5, 1, 2, 2})), R"({ 5, "c", -1 })");
  EXPECT_EQ(replay(any<std::bitset<3>>, {1, 1, 0}), 0b011);
  EXPECT_EQ(replay(any<std::chrono::seconds>, {3}), std::chrono::seconds(2));
}

TEST_F(Types, TheSimplestHoldsNoValue) {
  EXPECT_EQ(of<std::optional<unsigned>>({0}), "std::nullopt");
  EXPECT_EQ(of<std::optional<unsigned>>({1, 7}), "7");
  EXPECT_EQ(of<Result>({0, 1}), "std::unexpected(true)");
  EXPECT_EQ(of<Result>({1, 7}), "7");
}

TEST_F(Types, APointerIsNullOnlyByOrNull) {
  EXPECT_EQ(of<std::unique_ptr<unsigned>>({0}), "0");
  EXPECT_EQ(of<std::shared_ptr<const unsigned>>({0}), "0");
  EXPECT_EQ(replay(assay::or_null<std::shared_ptr<int>>, {0}), nullptr);
  EXPECT_EQ(replay(assay::or_null(any<std::shared_ptr<int>>), {0}), nullptr);
  EXPECT_EQ(*replay(assay::or_null(any<std::unique_ptr<unsigned>>), {1, 4}), 4U);
  EXPECT_EQ(of<Chain>({1, 1, 2, 0}),
            "Chain{ .value = 1, .next = Chain{ .value = 2, .next = nullptr } }");
}

TEST_F(Types, AMemberIsDrawnByItsArbitraryOrItsOwnGenerator) {
  EXPECT_EQ(of<shop::Item>({1, 1, 5}), R"(shop::Item{ .name = "b", .price = 105 })");
  EXPECT_EQ(of<Box<Box<bool>>>({1}), "Box{ .value = Box{ .value = true } }");
  EXPECT_EQ((of<Both<bool, int>>({1, 2})), "Both{ .first = true, .second = 3 }");
  EXPECT_EQ(of<Nothing>({}), "Nothing{}");
}

TEST_F(Types, WhatIsOmittedIsNeitherDrawnNorPrinted) {
  EXPECT_EQ(of<std::vector<Cached>>({2, 4, 5}), "{ Cached{ .id = 4 }, Cached{ .id = 5 } }");
  EXPECT_EQ(replay(any<Cached>, {4}).cache.secret, 7);
  EXPECT_EQ(of<Frozen>({4}), "Frozen{ .id = 4 }");
  EXPECT_EQ(replay(any<Frozen>, {4}).limit, 9);
  EXPECT_EQ(of<std::vector<Level>>({2, 1, 9}), "{ Level::high, Level::high }");
  EXPECT_EQ(assay::print(Level::count), "Level(2)");
}

TEST_F(Types, AWholeListMayHaveBasesAliasesAndGeneratorsOfTheTypeItself) {
  EXPECT_EQ(of<Extended>({1, 0}), "Extended{ .value = true, .note = std::nullopt }");
  EXPECT_EQ(of<Side>({2}), "Side::port");
  EXPECT_EQ(of<Grove>({1, 0}), "Grove{ .trees = { Grove{ .trees = {} } } }");
}

TEST_F(Types, EnumeratorsAreInTheOrderListed) {
  EXPECT_EQ(of<std::vector<shop::Color>>({2, 0, 2}), "{ Color::green, Color::blue }");
  EXPECT_EQ(assay::print(static_cast<shop::Color>(7)), "Color(7)");
}

TEST_F(Types, AVariantsSimplestAlternativeIsItsFirstThatEnds) {
  EXPECT_EQ((of<std::variant<bool, unsigned>>({0, 1})), "true");
  EXPECT_EQ(of<Term>({0, 5}), "Term{ .node = 5 }");
  EXPECT_EQ(of<Term>({2, 1}), "Term{ .node = true }");
  EXPECT_EQ(of<Term>({1, 0, 1, 0, 2}),
            "Term{ .node = Sum{ .left = Term{ .node = 1 }, .right = Term{ .node = 2 } } }");
  EXPECT_EQ(of<Ping>({0, 0}), "Ping{ .next = 0 }");
}

TEST_F(Types, RecursiveValuesGrowButStayBounded) {
  std::size_t longest_term = 0;
  std::size_t longest_rose = 0;
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    generate(any<Term>, seed, 100);
    longest_term = std::max(longest_term, draws().size());
    generate(any<Rose>, seed, 100);
    longest_rose = std::max(longest_rose, draws().size());
  }
  const auto moderate = testing::AllOf(testing::Gt(50), testing::Lt(2000));
  EXPECT_THAT(longest_term, moderate);
  EXPECT_THAT(longest_rose, moderate);
}

TEST_F(Types, OneThatMustContainItselfHasNoFiniteValue) {
  try {
    generate(any<Endless>, 1);
    FAIL() << "it was drawn";
  } catch (const assay::detail::Leaving& refused) {
    EXPECT_THAT(refused.problem, testing::StartsWith("Endless has no finite value"));
  }
}

TEST_F(Types, DrawingAndPrintingNeedOnlyTheirOwnHalf) {
  EXPECT_THAT(of<std::vector<HoldsOpaque>>({1}), HasSubstr("cannot be printed"));
  EXPECT_EQ(assay::print(OnlyPrinted{"x"}), R"(OnlyPrinted{ .text = "x" })");
}

TEST_F(Types, GoogleTestPrintsThemToo) {
  EXPECT_EQ(testing::PrintToString(Box<int>{3}), "Box{ .value = 3 }");
  EXPECT_EQ(testing::PrintToString(shop::Color::red), "Color::red");
}

}  // namespace
