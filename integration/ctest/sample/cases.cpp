#include <gtest/gtest.h>
#include <sys/stat.h>
#include <unistd.h>

int answer();
const char* added_test();

namespace {

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

TEST(Answer, IsRight) { EXPECT_EQ(answer(), 42); }

TEST(Other, ShowsItsSurroundings) {
  char folder[4096];
  std::printf("folder=%s\nA=%s\nB=%s\n", getcwd(folder, sizeof folder), variable("A").c_str(),
              variable("B").c_str());
  for (const std::string& word : testing::internal::GetArgvs()) std::printf("<%s>", word.c_str());
  if (mkdir(variable("HANG").c_str(), 0700) == 0) pause();
  EXPECT_EQ(variable("FAIL"), "");
}
TEST(Other, Skips) { GTEST_SKIP() << "not today"; }
TEST(Other, DISABLED_IsOff) {}

struct Added : testing::Test {
  void TestBody() override { FAIL(); }
};

/// Ends as the shell command in ACT does.
struct Acts : testing::Test {
  void TestBody() override {
    const int status = std::system(variable("ACT").c_str());
    if (WIFSIGNALED(status)) std::abort();
    if (status != 0) FAIL();
  }
};

const bool started = [] {
  for (int i = 0; variable("START") == "acts" && i < 3; ++i) {
    testing::RegisterTest("Acts", std::to_string(i).c_str(), nullptr, nullptr, __FILE__, __LINE__,
                          []() -> Acts* { return new Acts(); });
  }
  if (variable("START") == "crash") std::abort();
  if (variable("START") == "exit") std::exit(0);
  if (variable("START") == "hang") pause();
  if (added_test() != nullptr) {
    testing::RegisterTest("Added", added_test(), nullptr, nullptr, __FILE__, __LINE__,
                          []() -> Added* { return new Added(); });
  }
  for (int i = 0; variable("START") == "many" && i < 500; ++i) {
    testing::RegisterTest("Many", std::to_string(i).c_str(), nullptr, nullptr, __FILE__, __LINE__,
                          []() -> Added* { return new Added(); });
  }
  return true;
}();

}  // namespace
