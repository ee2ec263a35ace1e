// Tests whose files no run uses, in a source that the compiler reads as Latin-1.
#include <assay/snapshot.hpp>
#include <cstdlib>

TEST(Spared, DISABLED_Off) { EXPECT_SNAPSHOT_FILE("kept"); }

#define SLOW(suite, name) \
  TEST(suite, name##ly) { EXPECT_SNAPSHOT_FILE("kept"); }
SLOW(Spared, Slow);

[[noreturn]] void say_last_words() {
  EXPECT_SNAPSHOT_FILE("kept", "last.txt");
  std::_Exit(0);
}
TEST(Spared, Dies) { EXPECT_EXIT(say_last_words(), testing::ExitedWithCode(0), ""); }

using Never = testing::TestWithParam<int>;
#ifdef GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(Never);
#endif
TEST_P(Never, Runs) { EXPECT_SNAPSHOT_FILE("kept"); }

TEST(Latin, IsEscaped) { EXPECT_SNAPSHOT("caf\xc3\xa9\n1", "old"); }
