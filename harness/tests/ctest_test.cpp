#include <gmock/gmock.h>

#include "project/cmake_text.hpp"
#include "project/ctest_call.hpp"

namespace assay::detail {
namespace {

CTestCall call_with(std::vector<std::string> words) {
  words.insert(words.begin(), "ctest");
  return parse_ctest_call(words);
}

TEST(CTestCalls, AreUnderstoodAsAnIdeMakesThem) {
  const CTestCall call = call_with(
      {"-j8", "-C", "Debug", "-T", "test", "--output-on-failure", "-R", R"(^A\.B$|^A/C\[1\]$)"});
  EXPECT_EQ(call.jobs, 8U);
  EXPECT_FALSE(call.only_lists);
  EXPECT_TRUE(call.selection.names("A/C[1]"));
  EXPECT_FALSE(call.selection.names("A.BB"));
}

TEST(CTestCalls, TakeEveryTestWhereAnyWordIsInDoubt) {
  const std::vector<std::vector<std::string>> calls = {{"-R", "b", "--rerun-failed"},
                                                       {"-R", "b", "-U", "ON"},
                                                       {"-R", "b", "-R", "c"},
                                                       {"-R", R"(\d)"},
                                                       {"-R", "b{1}"},
                                                       {"-R", "(?i)b"},
                                                       {"-R", "b+?"},
                                                       {"-R", "[]b]"},
                                                       {"-R", "(b"},
                                                       {"-R", "é"},
                                                       {"--preset", "p", "-R", "b"},
                                                       {"-R"}};
  for (const auto& words : calls) {
    EXPECT_TRUE(call_with(words).selection.takes("z", {})) << testing::PrintToString(words);
  }
}

TEST(CTestCalls, MatchBytesAsCMakeDoes) {
  EXPECT_TRUE(call_with({"-R", "^a..b$"}).selection.names("aéb"));
  EXPECT_TRUE(call_with({"-R", "^a.b$"}).selection.names("a\nb"));
  EXPECT_FALSE(call_with({"-R", "^a$"}).selection.names("a\n"));
}

TEST(CTestCalls, NeedEachLabelAndNoExcludedOne) {
  const CTestSelection selection = call_with({"-L", "a", "-L", "b", "-LE", "c"}).selection;
  EXPECT_TRUE(selection.takes("t", {"a", "b"}));
  EXPECT_FALSE(selection.takes("t", {"a"}));
  EXPECT_FALSE(selection.takes("t", {"a", "b", "c"}));
}

TEST(CTestCalls, NeedOnlyNamesForAPlainListing) {
  EXPECT_TRUE(call_with({"-N", "-R", "a"}).only_names);
  for (const std::vector<std::string>& words : std::vector<std::vector<std::string>>{
           {"-N", "-V"}, {"-N", "-LE", "a"}, {"--show-only=json-v1"}, {"--print-labels"}}) {
    EXPECT_TRUE(call_with(words).only_lists);
    EXPECT_FALSE(call_with(words).only_names);
  }
}

TEST(CTestCalls, DoNotTakeAValueOrATestsArgumentForAnOption) {
  EXPECT_FALSE(call_with({"--", "-N"}).only_lists);
  EXPECT_FALSE(call_with({"-E", "-N"}).only_lists);
  EXPECT_TRUE(call_with({"--", "-R", "b"}).selection.takes("z", {}));
  EXPECT_TRUE(call_with({"-N", "--", "a"}).only_lists);
}

TEST(CMakeArgument, NoTextClosesItsBrackets) {
  EXPECT_EQ(cmake_argument("a]=]b"), "[==[a]=]b]==]");
  EXPECT_EQ(cmake_argument("\n${x};"), "[=[\n\n${x};]=]");
}

}  // namespace
}  // namespace assay::detail
