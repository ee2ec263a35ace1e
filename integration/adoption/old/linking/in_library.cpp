// Calls from a shared library to the functions of GoogleTest's that the executable's link wraps.
#include <gmock/gmock.h>

#include <cstdlib>

struct Bell {
  MOCK_METHOD(void, ring, ());
};

TEST(InLibrary, UsesAMockAndADeathTest) {
  Bell bell;
  EXPECT_CALL(bell, ring());
  bell.ring();
  EXPECT_EXIT(std::_Exit(3), testing::ExitedWithCode(3), "");
}
