#include <unistd.h>

#include <assay/integration.hpp>
#include <assay/property.hpp>

#include "shapes.hpp"

TEST(Good, Triangle) { EXPECT_EQ(corners(3), twice(1) + twice(0.5)); }
TEST(Good, Both) { EXPECT_EQ(corners(3) + corners(4), 7); }
TEST_PROPERTY(Good, Signs, (int n)) { EXPECT_NE(sign(n), 0); }
TEST(Good, Bare) {
  EXPECT_EQ(assay::run_on_path("env", {"-i", assay::program_path("tool"), "bare"}).status, 0);
}

TEST(Ends, Aborts) { fail_by(in_library(1) - 1); }
TEST(Ends, Faults) { fail_by(2); }
TEST(Ends, Hangs) {
  stay_in([] {
    assay::set_timeout(std::chrono::milliseconds(1));
    pause();
  });
}
TEST(Ends, Quits) { assay::run_program("tool", {"quit"}); }
TEST(Ends, Serves) { assay::start_program("tool", {"serve"}).wait_for_output("ready"); }
