#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdlib>

TEST(Ends, Passes) {}
TEST(Ends, Fails) { FAIL(); }
TEST(Ends, Skips) { GTEST_SKIP(); }
TEST(Ends, Exits) { _exit(0); }

/// The second copy is the later one.
static bool is_first() {
  if (*std::getenv("PMI_RANK") == '0') return true;
  usleep(200'000);
  return false;
}

TEST(Copies, BothPass) {}
TEST(Copies, BothSkip) { GTEST_SKIP(); }
TEST(Copies, OneSkipsAndOnePasses) {
  if (is_first()) GTEST_SKIP();
}
TEST(Copies, OneFailsAndOneSkips) {
  ASSERT_FALSE(is_first());
  GTEST_SKIP();
}
TEST(Copies, OneFailsAndOnePasses) { ASSERT_FALSE(is_first()); }

static void write_at(int index) {
  char* volatile block = new char[1];
  block[index] = 0;
  delete[] block;
}

TEST(Writes, Well) { write_at(0); }
TEST(Writes, Astray) { write_at(1); }
