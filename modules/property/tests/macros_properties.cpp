// The macros as users write them, and properties of the module's own code.
#include <assay/assay.hpp>

#include <cmath>
#include <filesystem>
#include <fstream>

#include "assay/property/regression.hpp"
#include "codes.hpp"

namespace assay::detail {
namespace {

TEST_PROPERTY(Regression, SurvivesItsFile,
              (const std::vector<std::uint64_t>& draws, const std::vector<std::string>& values)) {
  const Regression regression{draws, input_lines(values)};
  EXPECT_EQ(parse_regression(format_regression(regression), "file"), regression);
}

TEST_PROPERTY(Regression, IsReadOrRefusedByName, (Choices & c)) {
  const std::string text = c.string(40, "019 #\n\r-x\uFEFF");
  try {
    EXPECT_LE(parse_regression(text, "file").draws.size(), text.size());
  } catch (const Error& problem) {
    EXPECT_TRUE(std::string_view(problem.what()).starts_with("file:"));
  }
}

TEST_PROPERTY(Codes, EachIntegerOfARangeHasItsOwnDraw, (std::uint64_t bound, Choices& c),
              .cases = 1000) {
  const Range range{bound, c.integer<std::uint64_t>(0, bound), c.draw<std::uint64_t>()};
  const auto draw = c.integer<std::uint64_t>(0, bound);
  EXPECT_EQ(encode_position(range, position_of(range, range.decode(draw))), draw);
}

TEST_PROPERTY(Codes, EachRealSurvivesItsDraw, (double value), .cases = 1000) {
  const double decoded = decode_magnitude(encode_magnitude(value));
  EXPECT_TRUE(std::isnan(value) ? std::isnan(decoded) : decoded == std::fabs(value));
}

TEST_PROPERTY(Macros, TakeMoveOnlyInputs, (std::unique_ptr<int> pointer),
              .examples = {std::make_unique<int>(1)}) {
  EXPECT_NE(pointer, nullptr);
}

TEST_PROPERTY(Macros, TakeContainersOfMoveOnlyInputs,
              (std::vector<std::unique_ptr<int>> pointers, bool)) {
  EXPECT_EQ(std::count(pointers.begin(), pointers.end(), nullptr), 0);
}

struct Unknown {
  int low;
};

TEST_PROPERTY(
    Macros, TakeEveryOption, (Unknown unknown, int high),
    .generator =
        [](Choices& c) {
          return std::tuple{Unknown{c.integer(0, 4)}, c.integer(5, 9)};
        },
    .examples = {{{0}, 1}}, .cases = 20, .discards = 5, .shrinks = 10,
    .timeout = std::chrono::seconds(30), .case_timeout = std::chrono::duration<double>(20.5)) {
  EXPECT_LT(unknown.low, high);
}

TEST_PROPERTY(Macros, GiveEachCaseANewFolder, (int), .cases = 5) {
  EXPECT_TRUE(std::filesystem::is_empty(temp_dir()));
  std::ofstream(temp_dir() / "file") << "x";
}

class Threadsafe : public testing::Test {
 public:
  void SetUp() override { testing::GTEST_FLAG(death_test_style) = "threadsafe"; }
};

TEST_PROPERTY_F(Threadsafe, DeathTestsSeeTheirCase, (std::uint8_t status), .cases = 3) {
  EXPECT_EXIT(std::_Exit(status), testing::ExitedWithCode(status), "");
}

void expect_threadsafe_exit(std::uint8_t status) {
  testing::GTEST_FLAG(death_test_style) = "threadsafe";
  EXPECT_EXIT(std::_Exit(status), testing::ExitedWithCode(status), "");
  EXPECT_EQ(testing::GTEST_FLAG(death_test_style), "threadsafe");
}

TEST_PROPERTY(Macros, AllowAThreadsafeDeathTest, (std::uint8_t status), .cases = 3) {
  expect_threadsafe_exit(status);
}

TEST(Values, AllowAThreadsafeDeathTest) {
  EXPECT_EQ(run({with_cases(3, property("dies", expect_threadsafe_exit))}).passed, 1);
}

class Fixture : public testing::Test {
 protected:
  static void SetUpTestSuite() { suite_is_set_up = true; }
  Fixture() { EXPECT_EQ(std::exchange(stage, "made"), "none"); }
  void SetUp() override { EXPECT_EQ(std::exchange(stage, "set up"), "made"); }
  void TearDown() override { EXPECT_EQ(std::exchange(stage, "torn down"), "run"); }
  ~Fixture() override { EXPECT_EQ(std::exchange(stage, "none"), "torn down"); }

  static inline bool suite_is_set_up = false;
  static inline std::string_view stage = "none";
  int uses_ = 0;
};

TEST_PROPERTY_F(Fixture, IsMadeAnewForEachCase, (bool keep, Choices& c)) {
  EXPECT_TRUE(suite_is_set_up);
  EXPECT_EQ(std::exchange(stage, "run"), "set up");
  EXPECT_EQ(++uses_, 1);
  c.assume(keep);
}

TEST_F(Fixture, SharesItsSuiteWithPlainTests) { EXPECT_EQ(std::exchange(stage, "run"), "set up"); }

}  // namespace
}  // namespace assay::detail

namespace typed_properties {

template <class T>
class Typed : public testing::Test {
 protected:
  Typed() { ++alive; }
  ~Typed() override { --alive; }
  void SetUp() override { items.emplace_back(); }

  static inline int alive = 0;
  std::vector<T> items;
};
using ItemTypes = testing::Types<int, std::string>;
TYPED_TEST_SUITE(Typed, ItemTypes, );

TYPED_TEST(Typed, SharesItsSuiteWithAPlainTest) { EXPECT_EQ(this->items.size(), 1U); }

TYPED_TEST_PROPERTY(Typed, EachCaseHasTheOnlyFixture, (const TypeParam& value, assay::Choices&),
                    .cases = 20) {
  this->items.push_back(value);
  EXPECT_SAME(this->items, {TypeParam(), value});
  EXPECT_EQ(TestFixture::alive, 1);
}

}  // namespace typed_properties
