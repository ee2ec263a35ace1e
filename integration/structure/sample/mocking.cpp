// A shared library, whose calls of GoogleMock no linker option of the executable's reaches.
#include <gmock/gmock.h>

void leak_a_mock() {
  static testing::MockFunction<void()>* volatile mock;
  mock = new testing::MockFunction<void()>();
  EXPECT_CALL(*mock, Call());
}
