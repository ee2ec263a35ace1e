// Each way for a test, a row, a subtest and a property to end.
#include <assay/property.hpp>
#include <assay/test.hpp>
#include <csignal>
#include <thread>

using namespace std::chrono_literals;

void crash() { *static_cast<volatile int*>(nullptr) = 1; }

TEST(Good, Passes) { EXPECT_EQ(1, 1); }
TEST(Good, Dies) { EXPECT_DEATH(std::abort(), ""); }
TEST(Skipped, Asks) { GTEST_SKIP() << "not here"; }

TEST(Bad, Fails) {
  std::puts("first\nsecond");
  EXPECT_EQ(1, 2);
}
TEST(Bad, Crashes) { crash(); }
TEST(Bad, Raises) { std::raise(SIGSEGV); }
TEST(Bad, Aborts) { std::abort(); }
TEST(Bad, Exits) { std::exit(0); }
TEST(Bad, Throws) { throw std::runtime_error("thrown"); }
TEST(Bad, Hangs) {
  assay::set_timeout(300ms);
  std::this_thread::sleep_for(1h);
}

TEST_EACH(Bad, Rows, (int row), std::vector{0, 1, 2}) {
  if (row == 1) crash();
}

TEST(Bad, Subtests) {
  assay::subtest("crashes", crash);
  assay::subtest("apr\xC3\xA8s", [] {});
}

TEST_PROPERTY(Good, Holds, (const std::vector<int>& numbers)) { EXPECT_EQ(numbers, numbers); }
TEST_PROPERTY(Bad, Property, (assay::Choices & c)) { EXPECT_LT(c.integer(0, 100), 17); }
TEST_PROPERTY(Bad, PropertyCrashes, (assay::Choices & c)) {
  if (c.integer(0, 100) >= 17) crash();
}

ASSAY_REGISTER(assay::test("Good/\xC3\xA9t\xC3\xA9", [] {}));
