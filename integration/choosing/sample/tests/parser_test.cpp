#include <gtest/gtest.h>

TEST(Parser, ReadsLists) {}
TEST(Both, Have) {}
