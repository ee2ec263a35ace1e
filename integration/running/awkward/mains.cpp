// A catalogue of mains, of which MAIN names one.
#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include "catalogue.hpp"

namespace {

struct Environment : testing::Environment {
  int process = getpid();
  void TearDown() override { EXPECT_EQ(process, getpid()); }
};

struct Listener : testing::EmptyTestEventListener {
  void OnTestProgramEnd(const testing::UnitTest& unit) override {
    if (unit.total_test_count() < 10) _exit(1);
  }
};

}  // namespace

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  if (is_chosen("MAIN", "environment")) testing::AddGlobalTestEnvironment(new Environment());
  if (is_chosen("MAIN", "listener"))
    testing::UnitTest::GetInstance()->listeners().Append(new Listener());
  if (is_chosen("MAIN", "widens_filter") && variable("IS_COPY").empty())
    testing::GTEST_FLAG(filter) = "*";
  const int status = RUN_ALL_TESTS();
  if (is_chosen("MAIN", "exits")) std::exit(status);
  return status;
}
