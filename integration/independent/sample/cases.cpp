// Each test of a suite whose name starts with Bad must fail.
#include <unistd.h>

#include <assay/assay.hpp>
#include <assay/faults.hpp>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <stdexcept>
#include <vector>

TEST(Good, Passes) { EXPECT_EQ(1 + 1, 2); }

TEST(Bad, Check) { EXPECT_EQ(1 + 1, 3); }
TEST(Bad, Exception) { throw std::runtime_error("thrown"); }
TEST(Bad, Crash) { std::raise(SIGSEGV); }
TEST(Bad, Kill) { std::raise(SIGKILL); }
TEST(Bad, Exit) { std::exit(0); }
TEST(Bad, ImmediateExit) { _exit(0); }
TEST(Bad, StatusAfterPassing) {
  std::atexit([] { _exit(3); });
}
TEST(Bad, CheckThenSkip) {
  ADD_FAILURE();
  GTEST_SKIP();
}
TEST(Bad, Hang) {
  assay::set_timeout(std::chrono::milliseconds(50));
  pause();
}
TEST(Bad, Subtest) {
  assay::subtest("inner", [] { FAIL(); });
}
TEST(Bad, Snapshot) { EXPECT_SNAPSHOT("new", "old"); }
TEST(Bad, NotSame) { EXPECT_SAME(std::vector{1}, {2}); }
TEST_PROPERTY(Bad, Uncovered, (bool)) { assay::cover(50, false, "never"); }
TEST(Bad, PowerCut) {
  assay::sweep_power_cuts(
      assay::temp_dir(), [] {}, [] { FAIL(); });
}
TEST_EACH(Bad, Row, (int n), std::vector{1, 2, 3}) { EXPECT_NE(n, 2); }
TEST_PROPERTY(Bad, Property, (unsigned n)) { EXPECT_LT(n, 1U); }
TEST_PROPERTY(Bad, MockLeakedByACase, (int), .cases = 1) {
  static auto* const mock = new testing::MockFunction<void()>();
  EXPECT_CALL(*mock, Call());
}

struct BadTearDown : testing::Test {
  void TearDown() override { FAIL(); }
};
TEST_EACH_F(BadTearDown, Row, (int), {1}) { SUCCEED(); }

struct BadSetUp : testing::Test {
  static void SetUpTestSuite() { FAIL(); }
};
TEST_F(BadSetUp, Suite) { SUCCEED(); }
