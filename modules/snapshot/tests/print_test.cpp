// The printer's output is a stored format, so these pin it to the byte.
#include "assay/snapshot/print.hpp"

#include <gtest/gtest.h>

#include <chrono>
#include <cmath>
#include <filesystem>
#include <iomanip>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <queue>
#include <stack>
#include <unordered_map>
#include <vector>

#include "assay/base/error.hpp"

namespace {

struct Node {
  int value = 0;
  std::vector<std::shared_ptr<Node>> children = {};
};

struct Opaque {
  operator bool() const { return true; }
  void* secret;
};

template <class Real>
struct Streamed {
  Real value;
  friend std::ostream& operator<<(std::ostream& out, const Streamed& streamed) {
    return out << streamed.value << " or " << std::setprecision(2) << streamed.value;
  }
};

struct ForGoogleTest {
  friend void PrintTo(const ForGoogleTest& /*value*/, std::ostream* out) { *out << "a\1b"; }
};

struct Result {
  bool good;
  bool has_value() const { return good; }
  int value() const { return 4; }
  std::string error() const { return "no"; }
};

enum Letter : char { letter_a = 'a' };
enum class Named { one };
std::ostream& operator<<(std::ostream& out, Named /*value*/) { return out << "one"; }

}  // namespace

template <>
struct assay::Print<Node> {
  static void print(Printer& out, const Node& node) {
    out.open("Node").member("value", node.value).member("children", node.children).close();
  }
};

namespace assay {
namespace {

using namespace std::literals;

static_assert(!Printable<Opaque> && !Printable<int*> && !Printable<void*>);
static_assert(!Printable<std::vector<Opaque>> && !Printable<std::unique_ptr<Opaque>>);
static_assert(!Printable<std::pair<int, Opaque>> && !Printable<std::variant<int, Opaque>>);
static_assert(!Printable<std::optional<Opaque>> && !Printable<std::shared_ptr<void>>);

TEST(Print, Integers) {
  EXPECT_EQ(print(std::tuple(true, std::uint8_t{200}, INT64_MIN, UINT64_MAX, std::byte{10})),
            "{ true, 200, -9223372036854775808, 18446744073709551615, std::byte{0x0a} }");
  EXPECT_EQ(print(detail::printing::Wide{1} << 64U), "18446744073709551616");
}

TEST(Print, FloatsAreNeverRounded) {
  EXPECT_EQ(print(std::tuple(0.1 + 0.2, 1.0, -0.0, 0.1F, 1e100, 0.5L, NAN, -INFINITY)),
            "{ 0.30000000000000004, 1.0, -0.0, 0.1f, 1e+100, 0.5L, NAN, -INFINITY }");
}

TEST(Print, AStreamOperatorRoundsOnlyWhenItAsksTo) {
  EXPECT_EQ(print(Streamed<double>{1.23456789}), "1.23456789 or 1.2");
  EXPECT_EQ(print(Streamed<double>{0.1}), "0.1 or 0.1");
  EXPECT_EQ(print(Streamed<float>{0.1F}), "0.1 or 0.1");
}

TEST(Print, StringsAreLiterals) {
  EXPECT_EQ(print("a\"b\\\n\t'é"), R"("a\"b\\\n\t'é")");
  EXPECT_EQ(print("\0001\xffg\u200b?\?/"s), R"("\0""1\xffg\u200b?\?/")");
  EXPECT_EQ(print(std::tuple('\'', U'é', u"a\xd800"s, L"w", u8"x"sv)),
            R"({ '\'', U'é', u"a\xd800", L"w", u8"x" })");
  EXPECT_EQ(print(static_cast<const char*>(nullptr)), "nullptr");
  EXPECT_EQ(print(std::filesystem::path("a/b")), R"("a/b")");
}

TEST(Print, Wrappers) {
  EXPECT_EQ(print(std::vector<std::optional<int>>{1, {}}), "{ 1, std::nullopt }");
  EXPECT_EQ(print(std::make_optional(std::optional<int>())), "{ std::nullopt }");
  EXPECT_EQ(print(std::pair(std::make_unique<int>(3), std::shared_ptr<int>())), "{ 3, nullptr }");
  EXPECT_EQ(print(std::variant<std::monostate, int>()), "std::monostate{}");
  EXPECT_EQ(print(std::array{Result{true}, Result{false}}), R"({ 4, std::unexpected("no") })");
  EXPECT_EQ(print(std::tuple(5ms, 2h, std::chrono::duration<double>(1.5), std::chrono::days(2),
                             std::chrono::sys_seconds(9s))),
            "{ 5ms, 2h, 1.5s, 2 * 86400s, time_point(9s) }");
}

TEST(Print, TypesWithTheirOwnPrinters) {
  EXPECT_EQ(print(std::tuple(ForGoogleTest(), letter_a, Named::one)), "{ a\1b, 97, one }");
}

TEST(Print, ContainersAreWhole) {
  std::vector<int> many(1000);
  std::iota(many.begin(), many.end(), 0);
  EXPECT_TRUE(print(many).ends_with(", 998, 999 }"));
  EXPECT_TRUE(pretty_print(many).ends_with("\n  998,\n  999,\n}"));
  EXPECT_EQ(print(std::vector{true, false}), "{ true, false }");
  EXPECT_EQ(print(std::stack<int>({1, 2})), "{ 1, 2 }");
  EXPECT_EQ(print(std::priority_queue<int>({}, {1, 3, 2})), "{ 3, 2, 1 }");
}

TEST(Print, UnorderedContainersAreSorted) {
  const std::unordered_map<char, std::vector<int>> map = {{'b', {2, 1}}, {'c', {}}, {'a', {3}}};
  EXPECT_EQ(print(map), "{ { 'a', { 3 } }, { 'b', { 2, 1 } }, { 'c', {} } }");
}

TEST(Print, NestedValuesTakeALineAnItem) {
  EXPECT_EQ(pretty_print(std::vector{1, 2}), "{ 1, 2 }");
  const auto leaf = std::make_shared<Node>();
  EXPECT_EQ(pretty_print(Node{1, {leaf, leaf}}), R"(Node{
  .value = 1,
  .children = {
    Node{ .value = 0, .children = {} },
    Node{ .value = 0, .children = {} },
  },
})");
}

TEST(Print, AValueThatContainsItselfIsAnError) {
  const auto loop = std::make_shared<Node>();
  loop->children.push_back(loop);
  EXPECT_THROW(print(loop), Error);
  loop->children.clear();
}

}  // namespace
}  // namespace assay
