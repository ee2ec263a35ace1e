#include <assay/property.hpp>
#include <thread>

#include "library/codec.hpp"

using namespace std::chrono_literals;

TEST(Plain, IsNotFuzzed) { FAIL(); }

TEST_PROPERTY(Sound, Holds, (int n)) { EXPECT_EQ(n / 2 + n % 2, n - n / 2); }

TEST_PROPERTY(Codec, Decodes, (const std::string& text)) {
  EXPECT_EQ(decode(text.c_str(), text.size()), 0);
}

TEST_PROPERTY(Codec, HasNoPassword, (const std::string& text)) {
  EXPECT_FALSE(is_password(text.c_str()));
}

struct Order {
  int price;
  bool is_urgent;
};
ASSAY_DERIVE(Order, price, is_urgent);

TEST_PROPERTY(Subtle, Overflows, (const Order& order)) {
  const volatile int total = order.price == 1'999'999'973 ? order.price + order.price : 0;
  static_cast<void>(total);
}

TEST_PROPERTY(Subtle, HidesBehindAReport, (int n, int m)) {
  const volatile int often = n * 1000;
  static_cast<void>(often);
  EXPECT_FALSE(n == 2 && m == 27'182'818);
}

// With a thread, no process can be a fork.
struct Threaded : testing::Test {
  static void SetUpTestSuite() {
    std::thread([] { std::this_thread::sleep_for(1h); }).detach();
  }
};

TEST_PROPERTY_F(Threaded, Crashes, (int n, int m), .shrinks = 3) {
  if (n == 14'142'135) std::abort();
  EXPECT_NE(m, 17'320'508);
}

TEST_PROPERTY(Subtle, Leaks, (int n), .shrinks = 10) {
  static char* volatile last = nullptr;
  if (n == 31'337'001) last = new char[40];
  last = nullptr;
}

TEST_PROPERTY(Runaway, Hangs, (int n, int m), .case_timeout = 300ms) {
  if (n == 271'828) {
    for (volatile bool goes_on = true; goes_on;) {
    }
  }
  EXPECT_NE(m, 314'159);
}

TEST_PROPERTY(Runaway, FillsMemory, (int n)) {
  std::vector<std::vector<char>> blocks;
  while (n == 161'803) blocks.emplace_back(1 << 20, 'x');
}

// The C library is not instrumented, so only a seed leads here.
TEST_PROPERTY(Seeded, Starts, (const std::vector<std::uint8_t>& bytes), .shrinks = 0,
              .seeds = "seed files") {
  const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  EXPECT_NE(std::hash<std::string_view>()(text),
            std::hash<std::string_view>()("only a seed has this\n"));
}

TEST_PROPERTY(Unfit, LacksItsSeeds, (const std::string&), .seeds = "missing") {}
TEST_PROPERTY(Unfit, AssumesTheImpossible, (assay::Choices & c)) { c.assume(false); }
TEST_PROPERTY(Unfit, NeverHolds, (int)) { FAIL(); }
TEST_PROPERTY(Unfit, Skips, (int)) { GTEST_SKIP() << "not today"; }
TEST_PROPERTY(Unfit, FailsOnce, (int)) {
  static int calls = 0;
  EXPECT_NE(++calls, 50);
}
