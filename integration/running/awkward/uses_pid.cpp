#include <gtest/gtest.h>
#include <unistd.h>

extern int kept_pid;

TEST(Library, PassesFirst) { EXPECT_EQ(kept_pid, getpid()); }
TEST(Library, PassesSecond) { EXPECT_EQ(kept_pid, getpid()); }
