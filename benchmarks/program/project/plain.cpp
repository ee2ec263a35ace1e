// The same work as rows.cpp in ordinary tests, registered in a loop to save compiling each.
#include <gtest/gtest.h>

#include <string>

namespace {

struct Numeral : testing::Test {
  explicit Numeral(int number) : text(std::to_string(number)) {}
  void TestBody() override { EXPECT_GE(std::stoi(text), 0); }
  std::string text;
};

const bool registered = [] {
  for (int number = 0; number < COUNT; ++number) {
    testing::RegisterTest("Plain", ("IsNumeral" + std::to_string(number)).c_str(), nullptr, nullptr,
                          __FILE__, __LINE__, [number] { return new Numeral(number); });
  }
  return true;
}();

}  // namespace
