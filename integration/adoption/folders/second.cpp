#include <gtest/gtest.h>

#ifdef FOR_THE_FIRST_FOLDER
#error "the settings of another folder have leaked"
#endif

TEST(Second, Passes) { EXPECT_EQ(1 + 1, 2); }
TEST(Second, Fails) { EXPECT_EQ(1 + 1, 3); }
