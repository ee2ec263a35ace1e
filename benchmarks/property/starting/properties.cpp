// 500 properties of 100 cases each. One body is registered many times, to compile it once.
#include <gtest/gtest.h>

#include <string>
#include <vector>

#ifdef PEER
#include <rapidcheck/gtest.h>
#else
#include <assay/property.hpp>
#endif

namespace {

class Property : public testing::Test {
  void TestBody() override {
#ifdef PEER
    rc::detail::checkGTest([](const std::vector<int>& xs) { RC_ASSERT(std::vector(xs) == xs); });
#else
    const auto body = [](const std::vector<int>& xs) { EXPECT_EQ(std::vector(xs), xs); };
    ASSAY_CHECK_PROPERTY_(body, (const std::vector<int>&), "", );
#endif
  }
};

[[maybe_unused]] const bool registered = [] {
  for (int number = 0; number < 500; ++number) {
    testing::RegisterTest("List", ("EqualsItsCopy" + std::to_string(number)).c_str(), nullptr,
                          nullptr, __FILE__, __LINE__, [] { return new Property(); });
  }
  return true;
}();

}  // namespace
