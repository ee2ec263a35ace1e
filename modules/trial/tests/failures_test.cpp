// What a failure tells of an exception or a hang, and the rows of a fixture.
#include <gmock/gmock.h>

#include <thread>

#include "assay/base/text.hpp"
#include "assay/test.hpp"
#include "assay/trial/isolation.hpp"

namespace failure_tests {
namespace {

using namespace std::chrono_literals;
using assay::detail::Failure;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::StartsWith;

struct ThrowsAndCatches {
  ~ThrowsAndCatches() { EXPECT_THROW(throw 1, int); }
};

[[gnu::noinline]] int read_past_the_end() {
  const ThrowsAndCatches on_the_way_out;
  return std::vector<int>().at(1);
}

TEST(Exceptions, ShowTheirTypeAndTheUsersFrameThatThrew) {
  const auto outcome =
      assay::detail::capture([] { assay::subtest("part", [] { read_past_the_end(); }); });
  const Failure& failure = outcome.children.at(0).failures.at(0);
  EXPECT_THAT(failure.message, HasSubstr("\nIts type is std::out_of_range."));
  EXPECT_THAT(failure.stack.at(0), StartsWith("failure_tests::read_past_the_end"));
}

[[gnu::noinline]] void wait_in_worker() { std::this_thread::sleep_for(1h); }
[[gnu::noinline]] void wait_for_workers() {
  std::thread first(wait_in_worker);
  std::thread second(wait_in_worker);
  first.join();
}

TEST(Timeouts, ShowEveryThreadsStack) {
  const auto outcome =
      assay::detail::isolate(wait_for_workers, {.limit = assay::detail::scaled(500ms)});
  ASSERT_EQ(outcome.failures.size(), 1U);
  EXPECT_THAT(assay::detail::join(outcome.failures[0].stack, "\n"),
              AllOf(StartsWith("failure_tests::wait_for_workers"),
                    ContainsRegex("\nthreads [0-9]+, [0-9]+:\n  failure_tests::wait_in_worker")));
}

TEST_EACH(BracedRows, AreSpreadOverTheParameters, (const std::string& text, std::size_t size),
          {{"a", 1}, {"bb", 2}}) {
  EXPECT_EQ(text.size(), size);
}

TEST_EACH(BracedRows, MakeASingleParameter, (const std::vector<int>& items), {{1}, {0, 1}}) {
  EXPECT_EQ(items.back(), 1);
}

class RowFixture : public testing::Test {
 protected:
  void SetUp() override { steps += "set-up, "; }
  void TearDown() override { EXPECT_EQ(steps, "set-up, body"); }
  std::string steps;
};

TEST_F(RowFixture, SharesItsSuiteWithAPlainTest) { steps += "body"; }

TEST_EACH_F(RowFixture, IsMadeForEachRow, (int n), std::vector{1, 2}) {
  EXPECT_GT(n, 0);
  steps += "body";
}

TEST(RowFixtures, AFailedSetUpSkipsTheBodyButNotTheTearDown) {
  std::string steps;
  assay::detail::capture([&] {
    assay::detail::run_row_with_fixture([] { throw 1; }, [&] { steps += "body"; },
                                        [&] { steps += "tear-down"; });
  });
  EXPECT_EQ(steps, "tear-down");
}

}  // namespace
}  // namespace failure_tests
