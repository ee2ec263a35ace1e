#include <assay/property.hpp>

std::size_t escape(const char* text, std::size_t size);
void leak_from(int n);

TEST_PROPERTY(Codec, Escapes, (const std::string& text)) {
  EXPECT_GE(escape(text.data(), text.size()), text.size());
}

TEST_PROPERTY(Codec, Leaks, (assay::Choices & c)) { leak_from(c.integer(0, 9)); }

TEST_PROPERTY(Codec, SkipsAfterLeaking, (int)) {
  static int cases = 0;
  if (++cases == 50) GTEST_SKIP();
  leak_from(5);
}

TEST_PROPERTY(Codec, Overflows, (assay::Choices & c)) {
  const volatile int sum = 2'147'483'640 + c.integer(0, 100);
  static_cast<void>(sum);
}
