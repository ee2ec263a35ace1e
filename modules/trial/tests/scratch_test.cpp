// What is past the budget of a Scratch stays, and this test's supervisor removes it.
#include <gmock/gmock.h>
#include <unistd.h>

#include <assay/test.hpp>
#include <fstream>

#include "error_text.hpp"

namespace scratch_tests {
namespace {

namespace fs = std::filesystem;
using assay::detail::error_text;
using testing::HasSubstr;

TEST(Scratch, CleanupReportsItsBudgetAndTheDestructorDoesNot) {
  const auto deepen = [](fs::path folder, int depth) {
    while (depth-- > 0) folder /= "d";
    create_directories(folder);
  };
  assay::Scratch within;
  deepen(within.path(), 60);
  within.cleanup();

  assay::Scratch beyond;
  deepen(beyond.path(), 70);
  EXPECT_THAT(error_text([&] { beyond.cleanup(); }), HasSubstr("64"));
  deepen(assay::Scratch().path(), 70);
}

TEST(Scratch, CleanupReportsItsBudgetOfEntries) {
  assay::Scratch crowded;
  // Links are the cheapest entries to make, and a file can have only so many.
  fs::path original;
  for (int i = 0; i < 100'010; ++i) {
    const fs::path entry = crowded.path() / std::to_string(i);
    if (i % 10'000 == 0) {
      std::ofstream{original = entry};
    } else {
      ASSERT_EQ(link(original.c_str(), entry.c_str()), 0);
    }
  }
  EXPECT_THAT(error_text([&] { crowded.cleanup(); }), HasSubstr("100000"));
}

}  // namespace
}  // namespace scratch_tests
