// clang-format off
#include <assay/snapshot.hpp>

#define TWICE(a, b) do { b; a; } while (false)
#define CHECK_SUM(a, b) EXPECT_SNAPSHOT((a) + (b))

static int next() { static int count = 0; return ++count; }

TEST(Good, Fills) {
  EXPECT_SNAPSHOT("one\ntwo");
  ASSERT_SNAPSHOT(1 + 1, "old");
  EXPECT_SNAPSHOT("three");
}

TEST(Good, SharesALine) {
  EXPECT_SNAPSHOT(next()); EXPECT_SNAPSHOT(next());
  TWICE(EXPECT_SNAPSHOT('a'), EXPECT_SNAPSHOT('b'));
  EXPECT_NO_THROW({
    EXPECT_SNAPSHOT("\r");
    EXPECT_SNAPSHOT(
        "  a\n  b");
  });
  for (int i = 0; i < 3; ++i) EXPECT_SNAPSHOT("equal");
}

TEST(Bad, Loops) {
  for (const char* word : {"foo", "bar"}) EXPECT_SNAPSHOT(word);
}

TEST(Bad, IsReordered) { TWICE(EXPECT_SNAPSHOT(next()), EXPECT_SNAPSHOT(next())); }

TEST(Bad, IsWrapped) { CHECK_SUM(1, 2); }

static void check_shared() { EXPECT_SNAPSHOT(0); }
TEST(Good, SharesAHelper) { check_shared(); }
TEST(Good, SharesItToo) { check_shared(); }
