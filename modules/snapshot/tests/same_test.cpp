// Aggregates with no macro, and EXPECT_SAME.
#include <gmock/gmock.h>

#include <cmath>
#include <filesystem>
#include <map>
#include <optional>
#include <queue>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "assay/snapshot.hpp"
#include "assay/trial/isolation.hpp"

namespace same_tests {
namespace {

using assay::Printable;
using assay::detail::comparing::same;
using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;

struct Plain {
  int id;
  std::string name;
};
struct Nothing {};
struct Tree {
  std::variant<Nothing, Plain> label;
  std::unique_ptr<Tree> left = {};
  std::vector<Tree> rest = {};
};
template <class T>
struct Buffer {
  char tag[64];
  T items[2];
  std::string größe;
};
struct Flags {
  unsigned low : 3;
  bool on;
};
class Id {
 public:
  explicit Id(int number) : number_(number) {}
  friend std::ostream& operator<<(std::ostream& out, const Id& id) {
    return out << '#' << id.number_;
  }

 private:
  int number_;
};
struct Owned {
  Id id;
  const int limit;
};

// A structured binding of any of these would not compile.
struct WithBase : Plain {
  int more;
};
struct WithUnion {
  int kind;
  union {
    int whole;
    float real;
  };
};
struct WithReference {
  int& target;
};
static_assert(!Printable<WithBase> && !Printable<WithUnion> && !Printable<WithReference>);
struct WithPointer {
  int* items;
};
struct Hidden;
struct WithHidden {
  std::shared_ptr<Hidden> hidden;
};
static_assert(!Printable<WithPointer> && !Printable<WithHidden>);

struct Streams {
  int x;
  friend std::ostream& operator<<(std::ostream& out, const Streams& /*value*/) {
    return out << "own";
  }
};
struct Iterable {
  std::vector<int> items;
  int extra;
  auto begin() const { return items.begin(); }
  auto end() const { return items.end(); }
};

TEST(Aggregates, PrintAsDerivedTypesDo) {
  EXPECT_EQ(assay::print(Tree{Plain{1, "a"}, std::make_unique<Tree>()}),
            R"(Tree{ .label = Plain{ .id = 1, .name = "a" }, .left = Tree{ .label = Nothing{}, )"
            R"(.left = nullptr, .rest = {} }, .rest = {} })");
  EXPECT_EQ(assay::print(Buffer<int>{"t", {1, 2}, "s"}),
            R"(Buffer{ .tag = "t", .items = { 1, 2 }, .größe = "s" })");
  EXPECT_EQ(assay::print(Owned{Id(7), 2}), "Owned{ .id = #7, .limit = 2 }");
  EXPECT_EQ(assay::print(Flags{5, true}), "Flags{ 5, true }");
}

TEST(Aggregates, ThatHadAPrinterKeepIt) {
  EXPECT_EQ(assay::print(std::pair(Streams{1}, Iterable{{1, 2}, 3})), "{ own, { 1, 2 } }");
}

struct Caseless {
  char letter;
  bool operator==(const Caseless& other) const { return (letter | 0x20) == (other.letter | 0x20); }
};
struct Truthy {
  int code;
  operator bool() const { return code != 0; }
};
struct Cached {
  int id;
  int cache;
};
ASSAY_DERIVE(Cached, id, (cache, assay::omitted));
class Grid {
 public:
  explicit Grid(int width) : width_(width) {}
  auto begin() const { return cells_.begin(); }
  auto end() const { return cells_.end(); }
  friend std::ostream& operator<<(std::ostream& out, const Grid& grid) {
    return out << grid.width_;
  }

 private:
  int width_;
  std::array<int, 2> cells_ = {};
};
struct Ring {
  int value;
  std::shared_ptr<Ring> next = {};
};

TEST(Same, ATypesOwnEqualityDecidesAndElseItsMembers) {
  EXPECT_TRUE(same(Caseless{'a'}, Caseless{'A'}));
  EXPECT_FALSE(same(Truthy{1}, Truthy{2}));
  EXPECT_FALSE(same(Streams{1}, Streams{2}));
  EXPECT_FALSE(same(Iterable{{1}, 2}, Iterable{{1}, 3}));
  EXPECT_TRUE(same(Cached{1, 2}, Cached{1, 3}));
  EXPECT_FALSE(same(Cached{1, 2}, Cached{2, 2}));
  EXPECT_FALSE(same(Grid(1), Grid(2)));
  EXPECT_TRUE(same(Id(1), Id(1)));
  EXPECT_FALSE(same(Id(1), Id(2)));
  EXPECT_FALSE(same(Buffer<int>{"t", {1, 2}, ""}, Buffer<int>{"t", {1, 3}, ""}));
}

TEST(Same, GoesThroughPointersAndVariants) {
  const auto tree = [](int id) {
    return Tree{Nothing(), std::make_unique<Tree>(Tree{Plain{id, ""}})};
  };
  EXPECT_SAME(tree(1), tree(1));
  EXPECT_FALSE(same(tree(1), tree(2)));
  EXPECT_FALSE(same(tree(1), Tree()));
  EXPECT_FALSE(same(std::variant<int, long>(1), std::variant<int, long>(1L)));
  std::array one = {1, 2};
  std::array other = {1, 3};
  EXPECT_SAME(one.data(), other.data());
  EXPECT_FALSE(same(WithPointer{one.data()}, WithPointer{other.data()}));
}

TEST(Same, EndsOnACycle) {
  const auto one = std::make_shared<Ring>(Ring{1});
  const auto other = std::make_shared<Ring>(Ring{1});
  one->next = one;
  other->next = other;
  EXPECT_SAME(one, other);
  other->value = 2;
  EXPECT_THAT(assay::detail::capture([&] { EXPECT_SAME(one, other); }).failures.at(0).message,
              HasSubstr("does it contain itself?"));
  one->next = other->next = nullptr;
}

TEST(Same, TakesValuesOfTwoTypes) {
  EXPECT_SAME(std::vector{1, 2}.size(), 2);
  EXPECT_FALSE(same(-1, ~0ULL));
  EXPECT_SAME(NAN, std::nan(""));
  EXPECT_FALSE(same(NAN, 1.0));
  EXPECT_SAME(std::string("ab"), "ab");
  EXPECT_FALSE(same(static_cast<const char*>(nullptr), ""));
  EXPECT_SAME(std::optional(Plain{1, "a"}), Plain{1, "a"});
  EXPECT_SAME(std::optional<Plain>(), std::nullopt);
  EXPECT_FALSE(same(std::nullopt, std::optional(1)));
  EXPECT_SAME(std::unique_ptr<int>(), nullptr);
  EXPECT_SAME(std::variant<int, Plain>(3), 3);
  EXPECT_SAME(std::filesystem::path("a/b"), "a/b");
  EXPECT_SAME(std::vector<Plain>{{1, "a"}}, {{1, "a"}});
  EXPECT_SAME(std::vector{true, false}, std::array{true, false});
  EXPECT_FALSE(same(std::vector{1}, std::array{1, 2}));
}

TEST(Same, OrderCountsOnlyWhereAContainerHasOne) {
  using Map = std::unordered_map<int, Plain>;
  EXPECT_SAME(Map{{1, {}}, {2, {}}}, Map{{2, {}}, {1, {}}});
  EXPECT_FALSE(same(Map{{1, {}}}, Map{{1, {}}, {2, {}}}));
  EXPECT_FALSE(same(Map{{1, {}}}, Map{{1, {2, ""}}}));
  EXPECT_SAME(std::unordered_multiset{1, 2, 1}, {2, 1, 1});
  EXPECT_FALSE(same(std::unordered_multiset{1, 2, 1}, std::unordered_multiset{1, 2, 2}));
  EXPECT_FALSE(same(std::queue<int>({1, 2}), std::queue<int>({2, 1})));
}

template <class T>
assay::detail::Failure failure_of(const T& actual, const T& expected) {
  return assay::detail::capture([&] { EXPECT_SAME(actual, expected); }).failures.at(0);
}

TEST(Same, AFailureHasThePathAndADiff) {
  std::map<std::string, Plain> expected;
  for (int id = 0; id < 60; ++id) expected["key " + std::to_string(id)] = {id, "a"};
  auto actual = expected;
  actual["key 57"].name = "b";
  actual.erase("key 8");
  const auto failure = failure_of(actual, expected);
  EXPECT_EQ(failure.kind, assay::detail::FailureKind::assertion);
  EXPECT_SNAPSHOT(failure.message, R"(
      the values are not the same: actual, expected
      at ["key 57"].name: "b", expected "a"
      at ["key 8"]: nothing, expected Plain{ .id = 8, .name = "a" }
      )");
  EXPECT_THAT(failure.diff,
              AllOf(HasSubstr(R"(-  { "key 57", Plain{ .id = 57, .name = "a" } },)"),
                    HasSubstr(R"(+  { "key 57", Plain{ .id = 57, .name = "b" } },)")));
}

TEST(Same, AFailureSaysWhatKindOfDifferenceItIs) {
  EXPECT_THAT(failure_of(1, 2).message, EndsWith("\nit is 1, expected 2"));
  EXPECT_THAT(failure_of(std::vector{1, 3}, {1, 2, 3}).message,
              EndsWith("\nit is 2 items, expected 3\nat [1]: 3, expected 2"));
  EXPECT_THAT(failure_of(std::vector(30, 1), std::vector(30, 2)).message,
              EndsWith("at [9]: 1, expected 2\nand more"));
  EXPECT_THAT(failure_of<std::string>("a\nb\nc", "a\nx\nc").diff, HasSubstr("\n-x\\n\n+b\\n\n"));
  EXPECT_THAT(failure_of(std::variant<int, long>(1), {1L}).message, HasSubstr("They print alike"));
}

TEST(Same, AFailureShowsWhereLongTextsDiffer) {
  const std::string start(100, 'a');
  EXPECT_SNAPSHOT(failure_of(start + "b", start + "c").message, R"(
      the values are not the same: actual, expected
      it is ...aaaaaaaaaaaaaaaaaaaab", expected ...aaaaaaaaaaaaaaaaaaaac"
      )");
  EXPECT_THAT(failure_of<std::string>(R"(C:\new)", "").diff, HasSubstr(R"(+"C:\\new")"));
}

TEST(Same, TheAssertionReturnsAndTakesAMessage) {
  const auto failures = assay::detail::capture([] {
                          ASSERT_SAME(1, 2) << "why";
                          ADD_FAILURE();
                        }).failures;
  ASSERT_EQ(failures.size(), 1U);
  EXPECT_THAT(failures[0].message, EndsWith("\nwhy"));
}

TEST(GoogleTestsOwn, CutAndRawValuesComeWithAdvice) {
  std::vector<int> one(60);
  std::vector<int> other = one;
  other.back() = 1;
  const auto failures = assay::detail::capture([&] {
                          EXPECT_EQ(one, other);
                          EXPECT_EQ(Caseless{'a'}, Caseless{'b'});
                        }).failures;
  EXPECT_THAT(failures.at(0).message, HasSubstr("cut both values before they differ. EXPECT_SAME"));
  EXPECT_THAT(failures.at(1).message, HasSubstr("use ASSAY_DERIVE"));
}

TEST(Indenting, FollowsBracesButNotLiteralsOrParentheses) {
  const std::string wide(70, 'x');
  EXPECT_EQ(assay::detail::indented("{ (1, \"a, }\"), { '{', " + wide + " }, 3 }", false),
            "{\n  (1, \"a, }\"),\n  {\n    '{',\n    " + wide + ",\n  },\n  3,\n}");
  EXPECT_EQ(assay::detail::indented("{ 1, 2, " + wide + ", 3 }", true),
            "{\n  1, 2, " + wide + ",\n  3,\n}");
  EXPECT_EQ(assay::detail::indented("{ 1, { 2, 3...", true), "{\n  1,\n  { 2, 3...");
}

}  // namespace
}  // namespace same_tests
