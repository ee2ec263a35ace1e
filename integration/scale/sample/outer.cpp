#include <assay/integration.hpp>
#include <fstream>

TEST(Outer, RunsTheTool) { EXPECT_EQ(assay::run_program("tool").status, 0); }
TEST(Outer, RunsTheTask) { EXPECT_EQ(assay::run_program("greet").status, 0); }
TEST(Outer, ReadsData) { EXPECT_TRUE(std::ifstream("data/list.txt")); }
