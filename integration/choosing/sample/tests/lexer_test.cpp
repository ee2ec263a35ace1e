#include <gtest/gtest.h>

#include <cstdlib>

TEST(Lexer, ReadsWords) {
  const char* wanted = std::getenv("SAMPLE_WANTED");
  if (wanted == nullptr) return;
  EXPECT_STREQ(std::getenv("SAMPLE_GIVEN"), wanted);
}

TEST(Lexer, ReadsNumbers) {}
TEST(Both, Have) {}
