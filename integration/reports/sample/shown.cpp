// One test for each thing that a report has to show.
#include <assay/property.hpp>
#include <assay/snapshot.hpp>
#include <assay/test.hpp>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <thread>

TEST(Quiet, Passes) { std::puts("chatter"); }
TEST(Quiet, Skips) { GTEST_SKIP() << "no GPU here"; }
TEST(Quiet, DISABLED_IsOff) {}
TEST_PROPERTY(Quiet, HasLabels, (bool heads)) { assay::label(heads ? "heads" : "tails"); }

TEST(Slow, Lingers) { std::this_thread::sleep_for(std::chrono::milliseconds(600)); }

TEST(Bad, Differs) {
  std::puts("::error::printed by the test");
  EXPECT_SNAPSHOT(std::string("one dog"), "one cat");
}

TEST(Bad, PrintsEveryByte) {
  std::string text = "]]></system-out></script><script>document.title = 'ran'</script>\xef\xbf\xbf";
  for (int byte = 0; byte < 256; ++byte) text += static_cast<char>(byte);
  std::fwrite(text.data(), 1, text.size(), stdout);
  assay::note(text);
  EXPECT_SNAPSHOT_FILE(text);
  FAIL() << text;
}

TEST(Bad, Crashes) { std::abort(); }
TEST_EACH(Bad, Rows, (int n), std::vector{1, 2}) { EXPECT_EQ(n, 1); }
TEST_PROPERTY(Bad, Falsified, (unsigned n)) { EXPECT_LT(n, 4321U); }

TEST(Shaky, PassesSecondTime) {
  const char* mark = std::getenv("SAMPLE_MARK");
  if (mark == nullptr || std::ifstream(mark)) return;
  std::ofstream{mark};
  FAIL() << "first time";
}
