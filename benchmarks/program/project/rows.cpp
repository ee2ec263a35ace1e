#include <assay/test.hpp>
#include <string>
#include <vector>

namespace {

std::vector<std::string> numerals() {
  std::vector<std::string> rows;
  for (int number = 0; number < COUNT; ++number) rows.push_back(std::to_string(number));
  return rows;
}

TEST_EACH(Rows, AreNumerals, (const std::string& text), numerals()) {
  EXPECT_GE(std::stoi(text), 0);
}

}  // namespace
