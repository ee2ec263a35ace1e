// Needs every module, and every library behind them.
#include <assay/assay.hpp>
#include <assay/fakes.hpp>
#include <assay/integration.hpp>
#include <string>

TEST(Everything, Passes) {
  assay::redact(R"(h\w+o)", "[greeting]");
  EXPECT_SNAPSHOT(assay::run_program("greeter").out, "[greeting]\n");
  const assay::FakeClock clock;
  EXPECT_EQ(clock.now(), clock.now());
}
TEST_PROPERTY(Everything, Holds, (const std::string& text)) {
  EXPECT_TRUE((text + "!").ends_with('!'));
}
TEST(Everything, Fails) { EXPECT_SNAPSHOT("one\ntwo\n", "one\nthree\n"); }
