#include <dlfcn.h>
#include <unistd.h>

#include <assay/property.hpp>
#include <assay/snapshot.hpp>
#include <cstdlib>
#include <fstream>

int near();

namespace {
std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}
std::string word() { return variable("SAMPLE_BROKEN").empty() ? "stored" : "fresh"; }
}  // namespace

TEST(Core, Links) {
  int wanted = 1;
  std::ifstream(std::filesystem::path(__FILE__).parent_path() / "own" / "wanted.txt") >> wanted;
  EXPECT_EQ(near(), wanted);
}
TEST(Core, Loads) { EXPECT_NE(dlopen(variable("PLUGIN").c_str(), RTLD_NOW), nullptr); }
TEST(Core, Keeps) { EXPECT_SNAPSHOT_FILE(word()); }
TEST(Core, KeepsInline) { EXPECT_SNAPSHOT(word(), "stored"); }
TEST_PROPERTY(Core, Holds, (unsigned n)) { EXPECT_TRUE(n < 77 || word() == "stored"); }

// On a host, each of these leaves a line in its log; a host that is to be lost then waits for that.
class Visits : public testing::TestWithParam<int> {};
TEST_P(Visits, ItsHost) {
  if (variable("SAMPLE_LOG").empty()) return;
  std::ofstream(variable("SAMPLE_LOG"), std::ios::app) << GetParam() << std::endl;
  if (!variable("SAMPLE_HANGS").empty()) pause();
  EXPECT_NE(std::to_string(GetParam()), variable("SAMPLE_FAILS"));
}
INSTANTIATE_TEST_SUITE_P(All, Visits, testing::Range(0, 8));
