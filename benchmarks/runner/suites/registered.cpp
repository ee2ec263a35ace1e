// COUNT trivial tests, registered in a loop: a hundred thousand TEST macros would not compile soon.
#include <gtest/gtest.h>

#include <string>

namespace {

class Adds : public testing::Test {
 public:
  explicit Adds(int n) : n_(n) {}
  void TestBody() override { EXPECT_EQ(n_ + 1, 1 + n_); }

 private:
  int n_;
};

const bool registered = [] {
  for (int i = 0; i < COUNT; ++i) {
    testing::RegisterTest(("Suite" + std::to_string(i / PER_SUITE)).c_str(),
                          ("Adds" + std::to_string(i)).c_str(), nullptr, nullptr, __FILE__,
                          __LINE__, [i]() -> Adds* { return new Adds(i); });
  }
  return true;
}();

}  // namespace
